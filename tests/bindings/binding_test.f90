! Tests the Fortran modules. Arguments: every-option.json and its pinned hash. It writes in the current folder.
module binding_tests
    use, intrinsic :: iso_fortran_env, only: int8, int64, real32, dp => real64
    use bitdose
    use bitdose_clinic
    implicit none
    private
    public :: run_tests

    type(bitdose_engine) :: engine
    type(bitdose_error) :: error
    character(len=32) :: pinned_hash

    !> Cancels its run once it has been told of this many histories.
    type, extends(bitdose_checkpoint_listener) :: run_notes
        integer(int64) :: cancel_at = huge(0_int64), done = 0, least_planned = huge(0_int64), most_planned = 0
        integer(int8), allocatable :: state(:)
    contains
        procedure :: on_progress => note_progress
        procedure :: on_checkpoint => keep_state
    end type run_notes

contains

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(len=*), intent(in) :: what
        if (holds) return
        print *, "failed: ", what, ": ", trim(error%message)
        error stop 1
    end subroutine check

    subroutine check_refused(start)
        character(len=*), intent(in) :: start
        call check(error%status == BITDOSE_BAD_INPUT .and. index(error%message, start) == 1, start)
    end subroutine check_refused

    recursive subroutine note_progress(self, progress, cancel)
        class(run_notes), intent(inout) :: self
        type(bitdose_progress), intent(in) :: progress
        logical, intent(inout) :: cancel
        self%done = progress%histories_done
        self%least_planned = min(self%least_planned, progress%histories_planned)
        self%most_planned = max(self%most_planned, progress%histories_planned)
        cancel = self%done >= self%cancel_at
    end subroutine note_progress

    recursive subroutine keep_state(self, bytes, status)
        class(run_notes), intent(inout) :: self
        integer(int8), intent(in) :: bytes(:)
        integer, intent(out) :: status
        self%state = bytes
        status = 0
    end subroutine keep_state

    subroutine cancel_at_once(progress, cancel)
        type(bitdose_progress), intent(in) :: progress
        logical, intent(inout) :: cancel
        cancel = progress%ended == 0
    end subroutine cancel_at_once

    subroutine refuse_state(bytes, status)
        integer(int8), intent(in) :: bytes(:)
        integer, intent(out) :: status
        status = min(size(bytes), 1)
    end subroutine refuse_state

    subroutine show(line)
        character(len=*), intent(in) :: line
        print *, line
    end subroutine show

    subroutine compute(job, options, result, listener)
        class(bitdose_base_job), intent(in) :: job
        type(bitdose_run_options), intent(in) :: options
        type(bitdose_result), intent(inout) :: result
        class(bitdose_progress_listener), pointer, intent(in), optional :: listener
        type(bitdose_run) :: run
        call run%start(engine, job, options, listener=listener)
        call run%wait(result)
    end subroutine compute

    subroutine add_sources(job)
        type(bitdose_job), intent(inout) :: job
        type(bitdose_beam) :: aimed
        call job%add_beam(bitdose_emission(BITDOSE_ELECTRON, 6, energy_sigma_mev=0.3_dp, weight=2), &
            bitdose_beam([20, 15], source_distance_mm=200, spot_sigma_mm=[1, 2]))
        aimed = bitdose_beam([25, 18], source_distance_mm=1000, centre_mm=[0, 0, 20])
        call aimed%aim("HFS", 37.0_dp, 20.0_dp, 11.0_dp)
        call job%add_beam(bitdose_emission(edges_mev=[0.02_dp, 0.3_dp, 2.0_dp, 10.0_dp], &
            weights=[2.0_dp, 3.0_dp, 1.0_dp], weight=4), aimed)
        call job%add_beam(bitdose_emission(BITDOSE_POSITRON, 3), &
            bitdose_beam(centre_mm=[0, 0, 25], x_axis=[0, 1, 0], y_axis=[0, 0, -1]))
        call job%add_volume(bitdose_emission(BITDOSE_PHOTON, 0.06_dp), bitdose_volume([0, 2, 10], [0, 2, 10]))
        call job%add_volume(bitdose_emission(BITDOSE_ELECTRON, 2), bitdose_volume([-35, 0, 20], [-35, 0, 20]))
        call job%add_volume(bitdose_emission(BITDOSE_ELECTRON, 1), bitdose_volume([-15, -15, 2], [15, 15, 30], .true.))
        call job%add_volume(bitdose_emission(BITDOSE_POSITRON, 0.6_dp), bitdose_volume([-40, -8, 5], [8, 8, 15]))
        call job%add_particles(bitdose_particles([BITDOSE_ELECTRON, BITDOSE_PHOTON, BITDOSE_POSITRON], &
            [4.0, 1.25, 1.0], reshape([5.0, 5.0, -10.0, -4.0, 1.0, 12.0, 0.0, -30.0, 9.0], [3, 3]), &
            reshape([0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.1], [3, 3]), [0.5, 2.0, 1.0], original_histories=4))
        call job%add_particles(bitdose_particles([BITDOSE_PHOTON], [20.0], reshape([8.0, 5.0, 60.0], [3, 1]), &
            reshape([0.0, 0.0, -1.0], [3, 1]), weight=0.5_dp))
    end subroutine add_sources

    subroutine copy_phantom_and_physics(file, job)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_job), intent(inout) :: job
        type(bitdose_material), allocatable :: materials(:)
        type(bitdose_grid) :: grid
        type(bitdose_physics) :: physics
        integer :: i, number
        call file%materials(materials)
        do i = 1, size(materials)
            call job%add_material(materials(i), number)
            call check(number == i - 1, "a material's number")
        end do
        call file%grid(grid)
        call job%set_grid(grid)
        call file%resolved_physics(physics)
        call job%set_physics(physics)
    end subroutine copy_phantom_and_physics

    subroutine a_job_from_arrays_gets_the_pinned_hash(file)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_job) :: job
        type(bitdose_run_options) :: options
        type(bitdose_result) :: result
        type(bitdose_summary) :: summary
        type(run_notes), target :: notes
        type(bitdose_share), allocatable :: shares(:)
        real(real32), allocatable :: dose_gy(:, :, :), sigma_gy(:, :, :), window_gy(:, :, :)
        call job%create()
        call copy_phantom_and_physics(file, job)
        call add_sources(job)
        call check(job%hash() == file%hash(), "the job's hash")
        call file%run_options(options)
        call compute(job, options, result, notes)
        call check(result%dose_hash() == pinned_hash, "the pinned hash")
        summary = result%summary()
        call result%shares(shares)
        call result%dose(dose_gy)
        call result%sigma(sigma_gy)
        call check(summary%physics_version == bitdose_physics_version(), "the physics version")
        call check(summary%histories == notes%done .and. shares(1)%histories == notes%done, "progress")
        call check(all(shape(dose_gy) == [13, 11, 17]) .and. sum(sigma_gy) < sum(dose_gy), "the dose")

        options%uncertainty_percent = 0
        options%histories = 1000
        call compute(job, options, result)
        call result%dose(dose_gy)
        call job%set_window([2, 3, 4], [7, 6, 5])
        call compute(job, options, result)
        call result%dose(window_gy)
        call check(all(shape(window_gy) == [7, 6, 5]) .and. result%job_hash() == job%hash(), "the window")
        call check(sum(window_gy) > 0 .and. all(abs(window_gy - dose_gy(2:8, 3:8, 4:8)) <= 0), "the window's dose")
    end subroutine a_job_from_arrays_gets_the_pinned_hash

    subroutine a_dose_is_written_and_its_record_replayed(file)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_job_file) :: again
        type(bitdose_run_options) :: options
        type(bitdose_result) :: result
        type(bitdose_record) :: record
        call file%run_options(options)
        call file%check_dose_path("dose.mha")
        call compute(file, options, result)
        call file%write_dose("dose.mha   ", result)
        call record%read("dose.record.json")
        call record%check(result)
        call record%job(again)
        call again%set("seed", "2")
        call again%run_options(options)
        call compute(again, options, result)
        call record%check(result, error)
        call check(error%status == BITDOSE_MISMATCH, "another seed")
    end subroutine a_dose_is_written_and_its_record_replayed

    subroutine a_cancelled_run_resumes(file)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_checkpoint_file) :: stored
        type(bitdose_run_options) :: options
        type(bitdose_run) :: run
        type(bitdose_result) :: result
        type(bitdose_progress) :: progress
        type(run_notes), target :: notes
        options%histories = 10_int64**12
        notes%cancel_at = 0
        call run%start(engine, file, options, listener=notes)
        call run%wait(result, error)
        progress = run%poll()
        call check(error%status == BITDOSE_CANCELLED .and. progress%ended == 1, "cancelling from the callback")
        call stored%open("state")
        call stored%attach(options)
        call run%start(engine, file, options, listener=notes, error=error)
        call check_refused("checkpoint: a file is attached")
        call run%start(engine, file, options)
        call run%cancel()
        call run%wait(result, error)
        call check(error%status == BITDOSE_CANCELLED, "cancelling")
        call stored%check()
        call run%free()

        call stored%open("state")
        call stored%attach(options)
        options%seed = 5
        call run%start(engine, file, options, error=error)
        call check_refused("resume_bytes")
        call stored%remove()
        call run%start(engine, file, bitdose_run_options(10_int64**12, seed=5, resume_bytes=notes%state), error=error)
        call check_refused("resume_bytes")
        call run%start(engine, file, bitdose_run_options(10_int64**12, resume_bytes=notes%state))
        call run%snapshot(result, error)
        call check(error%status == BITDOSE_OK .or. index(error%message, "no batch") == 1, "a snapshot")
    end subroutine a_cancelled_run_resumes

    subroutine runs_at_once_keep_to_their_own_listeners(file)
        type(bitdose_job_file), intent(in) :: file
        integer(int64), parameter :: planned(2) = [10_int64**12, 10_int64**11]
        type(run_notes), target :: notes(2)
        type(bitdose_engine) :: engines(2)
        type(bitdose_run) :: runs(2)
        type(bitdose_result) :: result
        integer :: i
        notes%cancel_at = [3000, 1000]
        do i = 1, 2
            call engines(i)%create(bitdose_engine_options("cpu", threads=1))
        end do
        do i = 1, 2
            call runs(i)%start(engines(i), file, bitdose_run_options(planned(i)), listener=notes(i))
        end do
        do i = 1, 2
            call runs(i)%wait(result, error)
            call check(error%status == BITDOSE_CANCELLED .and. notes(i)%done >= notes(i)%cancel_at, "its own limit")
            call check(all([notes(i)%least_planned, notes(i)%most_planned] == planned(i)), "its own progress")
        end do
        do i = 1, 2  ! a state resumes only the run that it is of
            call runs(i)%start(engine, file, bitdose_run_options(planned(i), resume_bytes=notes(i)%state))
            call runs(i)%start(engine, file, bitdose_run_options(planned(i), resume_bytes=notes(3 - i)%state), &
                error=error)
            call check_refused("resume_bytes")
        end do
    end subroutine runs_at_once_keep_to_their_own_listeners

    subroutine plain_procedures_are_called(file)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_run) :: run
        type(bitdose_result) :: result
        call run%start(engine, file, bitdose_run_options(10_int64**12), cancel_at_once, refuse_state, error)
        call run%wait(result, error)
        call check(error%status == BITDOSE_FAILED .and. index(error%message, "checkpoint") > 0, "plain procedures")
    end subroutine plain_procedures_are_called

    subroutine a_queued_run_waits_and_its_result_knows_its_job(file)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_job) :: copy
        type(bitdose_run) :: endless, next
        type(bitdose_progress) :: progress
        type(bitdose_result) :: result
        type(bitdose_grid) :: own, scored
        call copy%copy_of(file)
        call endless%start(engine, file, bitdose_run_options(10_int64**12))
        call next%start(engine, copy, bitdose_run_options(100_int64))
        progress = next%poll()
        call check(progress%queued == 1, "the queued state")
        call copy%create()
        call endless%cancel()
        call next%wait(result)
        call result%job(copy)
        call result%grid(scored)
        call file%grid(own)
        call check(copy%hash() == file%hash(), "the result's job")
        call check(result%dose_unit() == "Gy per history" .and. all(scored%voxels == own%voxels), "its unit and grid")
    end subroutine a_queued_run_waits_and_its_result_knows_its_job

    subroutine parts_merge_into_the_single_run(file)
        type(bitdose_job_file), intent(inout) :: file
        type(bitdose_run_options) :: options
        type(bitdose_result) :: whole, part
        type(bitdose_merge) :: parts
        integer(int8), allocatable :: first(:)
        call file%set("uncertainty_percent", "0")
        call file%set("histories", "2000")
        call file%run_options(options)
        call compute(file, options, whole)
        options%part_count = 2
        call compute(file, options, part)
        call part%save_part(first)
        options%part = 2
        call compute(file, options, part)
        call file%check_part_path("2.part")
        call file%write_part("2.part", part)
        call file%read_of_part("2.part")
        call parts%create(file)
        call parts%add(first)
        call parts%finish(part, error)
        call check_refused("part: 2 of 2")
        call bitdose_add_part(parts, "2.part")
        call parts%finish(part, error)
        call check(error%status == BITDOSE_OK, "success clears the error")
        call check(part%dose_hash() == whole%dose_hash(), "the merged hash")
    end subroutine parts_merge_into_the_single_run

    subroutine bad_input_is_refused()
        type(bitdose_job) :: job
        type(bitdose_grid) :: grid
        integer :: number
        call job%add_material("water", error=error)
        call check_refused("job: is NULL")
        call job%create()
        call job%add_material("cheese", error=error)
        call check_refused("material")
        grid = bitdose_grid([2, 3, 4], voxel_mm=1)
        allocate (grid%materials(4, 3, 2), source=256)
        call job%set_grid(grid, error)
        call check_refused("materials: expected numbers from 0 to 255")
        grid%materials = 200
        call job%set_grid(grid, error)
        call check_refused("materials: expected the shape 2 3 4")
        grid%materials = reshape(grid%materials, [2, 3, 4])
        number = 0
        do while (number < 200)
            call job%add_material("water", number)
        end do
        call job%set_grid(grid)
        call job%add_beam(bitdose_emission(edges_mev=[1.0_dp], weights=[1.0_dp]), bitdose_beam(), error)
        call check_refused("edges_mev")
    end subroutine bad_input_is_refused

    subroutine what_there_is_is_listed(file)
        type(bitdose_job_file), intent(in) :: file
        type(bitdose_material), allocatable :: materials(:)
        type(bitdose_device), allocatable :: devices(:)
        call bitdose_built_in_materials(materials)
        call engine%devices(devices)
        call check(materials(1)%name == "water" .and. size(materials) > 10, "the built-in materials")
        call check(devices(1)%id == "cpu" .and. devices(1)%state == BITDOSE_DEVICE_READY, "the devices")
        call check(.not. engine%is_compiling(), "the compiler")
        call check(file%note(1) == "", "the notes")
        call check(verify(bitdose_version(), "0123456789.") == 0, "the version")
    end subroutine what_there_is_is_listed

    ! An endless run that outlived its scope would keep each later one waiting.
    subroutine run_tests()
        type(bitdose_job_file) :: file
        character(len=4096) :: path
        call get_command_argument(1, path)
        call get_command_argument(2, pinned_hash)
        call file%read(path)
        call engine%create(bitdose_engine_options("cpu", threads=2), log=show)
        call a_cancelled_run_resumes(file)
        call runs_at_once_keep_to_their_own_listeners(file)
        call plain_procedures_are_called(file)
        call a_queued_run_waits_and_its_result_knows_its_job(file)
        call a_job_from_arrays_gets_the_pinned_hash(file)
        call a_dose_is_written_and_its_record_replayed(file)
        call parts_merge_into_the_single_run(file)
        call bad_input_is_refused()
        call what_there_is_is_listed(file)
        call engine%free()
        print *, "passed"
    end subroutine run_tests

end module binding_tests

program binding_test
    use binding_tests, only: run_tests
    implicit none
    call run_tests()
end program binding_test
