! The depth dose of 12 MeV electrons in water, with a slab of bone from 20 to 30 mm.
! No call here has an `error` argument, so a failure stops the program with its message.
program depth_dose
    use, intrinsic :: iso_fortran_env, only: real32
    use bitdose
    implicit none

    type(bitdose_job) :: job
    type(bitdose_grid) :: grid
    type(bitdose_engine) :: engine
    type(bitdose_run) :: run
    type(bitdose_result) :: result
    real(real32), allocatable :: dose_gy(:, :, :)
    integer :: water, bone, z

    call job%create()
    call job%add_material("water", water)
    call job%add_material("cortical_bone", bone)
    grid = bitdose_grid(voxels=[9, 9, 35], voxel_mm=[20, 20, 2], corner_mm=[-90, -90, 0])
    allocate (grid%materials(9, 9, 35), source=water)
    grid%materials(:, :, 11:15) = bone
    call job%set_grid(grid)
    call job%add_beam(bitdose_emission(BITDOSE_ELECTRON, energy_mev=12), &
        bitdose_beam(field_mm=[100, 100], source_distance_mm=1000))

    call engine%create(bitdose_engine_options(devices="cpu"))  ! "all" adds the GPUs, and gives the same bits
    call run%start(engine, job, bitdose_run_options(histories=100000))
    call run%wait(result)

    call result%dose(dose_gy)
    do z = 1, size(dose_gy, 3)
        print "(i2, a, es9.3, a)", 2 * z - 1, " mm ", dose_gy(5, 5, z), " Gy"
    end do
    print "(2a)", "dose hash ", result%dose_hash()

    ! In a procedure or a block, handles are freed at its end. A main program's are not.
    call result%free()
    call run%free()
    call engine%free()
    call job%free()
end program depth_dose
