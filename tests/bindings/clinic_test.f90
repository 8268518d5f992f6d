! The work of clinic_work.py, in Fortran. Its argument is the folder of inputs. It writes in the current folder.
module clinic_tests
    use, intrinsic :: iso_fortran_env, only: int32, int64, real32, dp => real64
    use bitdose
    use bitdose_clinic
    implicit none
    private
    public :: run_tests

    type, extends(bitdose_stream) :: made_up_stream
        logical :: fails = .false.
    contains
        procedure :: read => read_page
    end type made_up_stream

    type, extends(bitdose_log_listener) :: line_counter
        integer :: lines = 0
    contains
        procedure :: on_log => count_own_line
    end type line_counter

    type, extends(bitdose_progress_listener) :: last_progress
        integer(int64) :: histories = 0
    contains
        procedure :: on_progress => keep_progress
    end type last_progress

    character(len=*), parameter :: row = "(*(g0, :, '|'))"
    type(bitdose_engine) :: engine
    type(bitdose_error) :: error
    integer :: lines_logged = 0

contains

    subroutine expect(status, part)
        integer, intent(in) :: status
        character(len=*), intent(in) :: part
        if (error%status == status .and. index(error%message, part) > 0) return
        print *, "expected ", part, ", not ", trim(error%message)
        error stop 1
    end subroutine expect

    subroutine count_line(line)
        character(len=*), intent(in) :: line
        if (line /= "") lines_logged = lines_logged + 1
    end subroutine count_line

    subroutine count_own_line(self, line)
        class(line_counter), intent(inout) :: self
        character(len=*), intent(in) :: line
        if (line /= "") self%lines = self%lines + 1
    end subroutine count_own_line

    subroutine keep_progress(self, progress, cancel)
        class(last_progress), intent(inout) :: self
        type(bitdose_progress), intent(in) :: progress
        logical, intent(inout) :: cancel
        self%histories = progress%histories_done
        cancel = .false.
    end subroutine keep_progress

    subroutine cancel_at_once(progress, cancel)
        type(bitdose_progress), intent(in) :: progress
        logical, intent(inout) :: cancel
        cancel = progress%ended == 0
    end subroutine cancel_at_once

    subroutine make_water(job)
        type(bitdose_job), intent(inout) :: job
        call job%create()
        call job%add_material("water")
        call job%set_grid(bitdose_grid(voxels=[6, 5, 4], voxel_mm=[10, 11, 12], corner_mm=[-30, -25, -20]))
    end subroutine make_water

    subroutine compute(job, histories, result)
        type(bitdose_job), intent(in) :: job
        integer, intent(in) :: histories
        type(bitdose_result), intent(inout) :: result
        type(bitdose_run) :: run
        call run%start(engine, job, bitdose_run_options(histories=histories))
        call run%wait(result)
    end subroutine compute

    subroutine linac(result)
        type(bitdose_result), intent(inout) :: result
        type(bitdose_job) :: job
        type(bitdose_head) :: head
        type(bitdose_leaves) :: leaves
        type(bitdose_delivery) :: beam
        real(dp), allocatable :: shares(:)
        leaves = bitdose_leaves([-30.0_dp, 2.0_dp, 30.0_dp], 510, 65, 17, 80, 0.2_dp, 0.8_dp, 0.4_dp)
        beam%patient_position = "FFS"
        beam%monitor_units = [0, 100]
        beam%isocentres_mm = reshape([0, 1, 2, 1, 2, 3], [3, 2])
        beam%angles_deg = reshape([350, 10, 5, 370, 12, 6], [3, 2])
        beam%jaws_mm = reshape([-20, 22, -24, 26, -21, 23, -25, 27], [4, 2])
        beam%leaves_mm = reshape([-15, -10, 5, 12, -8, -5, 16, 18], [4, 2])
        beam%aperture_mm = reshape([-30, -20, 30, -20, 0, 30], [2, 3])
        beam%aperture_distance_mm = 900
        call head%create(1000.0_dp, 400.0_dp, 320.0_dp)
        call head%add_emitter(bitdose_emission(energy_mev=2), bitdose_emitter(5, [1.0_dp, 0.8_dp], 1e7_dp, 0.1_dp, &
            [0.0_dp, 100.0_dp], [1.0_dp, 1.1_dp], [1.0_dp, 0.9_dp]))
        call head%add_leaves(leaves)
        call make_water(job)
        call job%add_delivery(head, beam)
        beam%jaws_mm = transpose(beam%jaws_mm)
        call job%add_delivery(head, beam, error)
        call expect(BITDOSE_BAD_INPUT, "jaws_mm: expected the shape 4 2")
        call compute(job, 4000, result)
        beam%jaws_mm = transpose(beam%jaws_mm)
        call add_shaped_beams(job, leaves, beam)
        call leaves%transmission(1000.0_dp, 2.0_dp, [-1.0_dp, 20.0_dp], shares)
        print row, "linac", job%hash(), result%dose_hash(), shares
    end subroutine linac

    subroutine add_shaped_beams(job, leaves, beam)
        type(bitdose_job), intent(inout) :: job
        type(bitdose_leaves), intent(inout) :: leaves
        type(bitdose_delivery), intent(inout) :: beam
        type(bitdose_head) :: heads(2)
        type(bitdose_material) :: steel
        integer :: i
        leaves%travel_along_y = .true.
        deallocate (beam%aperture_mm)
        beam%wedge_in = [.true., .false.]
        beam%tilts_deg = reshape([1, 2, 3, 4], [2, 2])
        call bitdose_material_named("steel", steel)
        do i = 1, 2
            call heads(i)%create(1000.0_dp, 400.0_dp, 320.0_dp)
            call heads(i)%add_emitter(bitdose_emission(energy_mev=2), &
                bitdose_emitter(fluence_per_mm2_mu=1, is_of_wedge=.true.))
            call heads(i)%add_leaves(leaves)
            call heads(i)%set_jaw_transmission(0.01_dp, 0.02_dp)
            call heads(i)%set_wedge(steel, bitdose_wedge(600, 0.5_dp, 2, 30, [-30.0_dp, 30.0_dp], [40.0_dp, 5.0_dp]))
            if (i == 1) call heads(i)%set_cone(bitdose_cone(25, 740, 110, 17))
            if (i == 2) call heads(i)%add_block(bitdose_block(reshape(real([-15, -10, 12, -3, 0, 18], dp), [2, 3]), &
                650, 0.04_dp, .true.))
            call job%add_delivery(heads(i), beam)
        end do
    end subroutine add_shaped_beams

    subroutine read_page(self, first, particles, energies_mev, positions_mm, directions, weights, error)
        class(made_up_stream), intent(inout) :: self
        integer(int64), intent(in) :: first
        integer(int32), intent(out) :: particles(:)
        real(real32), intent(out) :: energies_mev(:), positions_mm(:, :), directions(:, :)
        real(real32), intent(inout) :: weights(:)
        type(bitdose_error), intent(inout) :: error
        integer :: i, n
        if (self%fails) error = bitdose_error(BITDOSE_FAILED, "the disk has gone")
        do i = 1, size(particles)
            n = int(first) + i - 1
            particles(i) = mod(n, 3) - 1
            energies_mev(i) = 1 + mod(n, 4)
            positions_mm(:, i) = [mod(n, 7), mod(n, 5), -15]
            directions(:, i) = [0, 0, 1]
            weights(i) = 1 + mod(n, 2)
        end do
    end subroutine read_page

    subroutine stream()
        type(bitdose_job) :: job
        type(bitdose_result) :: result
        call make_water(job)
        call job%add_stream(made_up_stream(count=5, fails=.true.), error)
        call expect(BITDOSE_FAILED, "the disk has gone")
        call job%add_stream(made_up_stream(count=2500, original_histories=5000, weight=2, page_particles=1024))
        call compute(job, 2500, result)
        print row, "stream", job%hash(), result%dose_hash()
    end subroutine stream

    subroutine doses(result)
        type(bitdose_result), intent(in) :: result
        type(bitdose_dose_grid) :: grid, gamma
        type(bitdose_dose) :: dose, hotter
        type(bitdose_gamma_options) :: options
        type(bitdose_comparison) :: c
        type(bitdose_plot) :: plot
        grid = bitdose_dose_grid(voxels=[6, 5, 4], voxel_mm=[10, 11, 12])
        call result%dose(grid%values)
        call result%sigma(grid%sigmas)
        call dose%create(grid)
        call dose%save("dose.mha")
        grid%corner_mm = [-30, -25, 0]
        grid%z_edges_mm = [-20, -8, 4, 16, 30]
        grid%unit = BITDOSE_UNIT_GRAY
        grid%frame_of_reference = "1.2.3"
        call dose%create(grid)
        call dose%save("dose.dcm", bits=16)
        call dose%read("dose.dcm")
        grid%values = grid%values * 1.125_real32
        call hotter%create(grid)
        call plot%create(BITDOSE_PLOT_PROFILE, BITDOSE_AXIS_Y, [1.0_dp, 2.0_dp, 3.0_dp], relative=.true.)
        call plot%add(hotter, "é")
        call plot%write("profile.csv")
        options = bitdose_gamma_options(dose_percent=4, distance_mm=1, threshold_percent=20, max_gamma=5)
        allocate (options%mask(6, 5, 4), source=.true.)
        options%mask(4, :, :) = .false.
        call dose%compare(hotter, options, c, gamma)
        print row, "gamma", c%points, c%passed, c%points_outside, c%pass_percent, c%mean_gamma, c%max_gamma, &
            c%normalisation, c%mean_difference_percent, c%rms_difference_percent, c%largest_difference_percent, &
            c%largest_difference_at_mm, c%high_dose_difference_percent, minval(gamma%values)
    end subroutine doses

    subroutine open_case(qa, inputs, histories)
        type(bitdose_qa), intent(inout) :: qa
        character(len=*), intent(in) :: inputs, histories
        call qa%create()
        call qa%set("histories", histories)
        call qa%set("point_doses", "false")
        call qa%read(inputs // "/case", "varian-millennium", "qa")
    end subroutine open_case

    subroutine print_dvhs(dvhs)
        type(bitdose_dvh), intent(in) :: dvhs(:)
        integer :: i
        do i = 1, size(dvhs)
            associate (h => dvhs(i))
                print row, "dvh", h%name, h%kind, h%volume_cm3, h%covered_percent, h%mean_gy, h%min_gy, h%max_gy, &
                    h%d98_gy, h%d95_gy, h%d50_gy, h%d2_gy, h%bin_gy, size(h%volume_percent), sum(h%volume_percent)
            end associate
        end do
    end subroutine print_dvhs

    subroutine check_plan(inputs)
        character(len=*), intent(in) :: inputs
        type(bitdose_qa) :: qa
        type(bitdose_qa_findings) :: found
        type(last_progress), target :: last
        integer :: i
        call open_case(qa, inputs, "1e12")
        call qa%run(engine, found, progress=cancel_at_once, error=error)
        call expect(BITDOSE_CANCELLED, "")
        call open_case(qa, inputs, "3000")
        call qa%run(engine, found, listener=last)
        if (last%histories == 0) error stop "no progress was reported"
        print row, "qa", found%verdict, found%histories, found%uncertainty_percent, found%fractions, qa%warning(1)
        do i = 1, size(found%checks)
            associate (k => found%checks(i))
                print row, "check", k%name, k%value_percent, k%limit_percent, merge(1, 0, [k%is_gamma, k%passes])
            end associate
        end do
        call print_dvhs(found%dvhs)
        call print_dvhs(found%planned_dvhs)
    end subroutine check_plan

    subroutine run_tests(inputs)
        character(len=*), intent(in) :: inputs
        type(bitdose_result) :: result
        character(len=:), allocatable :: notes
        type(line_counter), target :: counter
        logical :: passes
        call engine%create(bitdose_engine_options("cpu", threads=1))
        call linac(result)
        call stream()
        call doses(result)
        call check_plan(inputs)
        call bitdose_write_machine("generic.json", bitdose_generic_machine(1))
        call bitdose_check_commission("fitted.json", inputs // "/CLINIC.json")
        call bitdose_commission("fitted.json", inputs // "/CLINIC.json", engine, &
            bitdose_commission_options(seed=3, effort=0.001_dp, threads=1), passes, count_line, listener=counter)
        if (lines_logged == 0 .or. counter%lines /= lines_logged) error stop "the lines were not logged"
        print row, "commission", merge(1, 0, passes)
        call bitdose_convert(inputs // "/a.spectrum", "spectrum.json", bin_count=3, error=error)
        call expect(BITDOSE_BAD_INPUT, "bin")
        call bitdose_convert(inputs // "/a.spectrum", "spectrum.json", notes=notes)
        print row, "convert", notes(:index(notes // new_line("a"), new_line("a")) - 1)
    end subroutine run_tests

end module clinic_tests

program clinic_test
    use clinic_tests, only: run_tests
    implicit none
    character(len=4096) :: inputs
    call get_command_argument(1, inputs)
    call run_tests(trim(inputs))
end program clinic_test
