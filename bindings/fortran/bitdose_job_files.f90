! Jobs, their doses and parts, records and checkpoints.
module bitdose_job_files
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_clinic_raw
    use bitdose_handles, only: bitdose_handle
    use bitdose_jobs, only: bitdose_base_job
    use bitdose_phantom, only: bitdose_grid, bitdose_material, grid_of, material_of
    use bitdose_results, only: bitdose_merge, bitdose_result
    use bitdose_runs, only: bitdose_run_options
    implicit none
    private
    public :: bitdose_add_part

    !> A job read from a JSON file.
    type, public, extends(bitdose_base_job) :: bitdose_job_file
    contains
        procedure :: raw_job
        procedure :: read => read_job
        procedure :: read_of_part
        procedure :: set
        procedure :: run_options
        procedure :: grid => file_grid
        procedure :: materials => file_materials
        procedure :: note
        procedure :: dose_unit
        procedure :: check_dose_path
        procedure :: write_dose
        procedure :: check_part_path
        procedure :: write_part
    end type bitdose_job_file

    !> A NAME.record.json, from which the same dose can be computed again.
    type, public, extends(bitdose_handle) :: bitdose_record
    contains
        procedure :: read => read_record
        procedure :: job => recorded_job
        procedure :: check => check_record
    end type bitdose_record

    !> Serves one run at a time. Free the run first.
    type, public, extends(bitdose_handle) :: bitdose_checkpoint_file
    contains
        procedure :: open => open_checkpoint
        procedure :: attach
        procedure :: check => check_last_save
        procedure :: remove
    end type bitdose_checkpoint_file

contains

    type(c_ptr) function raw_job(self)
        class(bitdose_job_file), intent(in) :: self
        raw_job = raw_job_file_job(self%raw)
    end function raw_job

    subroutine read_job(self, path, error)
        class(bitdose_job_file), intent(inout) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call self%expect(raw_job_file_free)
        if (raw_job_file_read(self%raw, c_text(path), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine read_job

    !> The job that a part file belongs to.
    subroutine read_of_part(self, path, error)
        class(bitdose_job_file), intent(inout) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call self%expect(raw_job_file_free)
        if (raw_part_read_job(self%raw, c_text(path), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine read_of_part

    !> Replaces "histories", "seed", "uncertainty_percent" or a physics key, as if the file had said so.
    subroutine set(self, key, text, error)
        class(bitdose_job_file), intent(inout) :: self
        character(len=*), intent(in) :: key, text
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_job_file_set(self%raw, c_text(key), c_text(text), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine set

    subroutine run_options(self, options, error)
        class(bitdose_job_file), intent(in) :: self
        type(bitdose_run_options), intent(out) :: options
        type(bitdose_error), intent(out), optional :: error
        type(raw_run_options) :: raw
        type(raw_error) :: outcome
        call raw_run_options_init(raw, int(c_sizeof(raw), c_int64_t))
        if (raw_job_file_run_options(raw, self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
        options%histories = raw%histories
        options%seed = raw%seed
        options%uncertainty_percent = raw%uncertainty_percent
    end subroutine run_options

    subroutine file_grid(self, grid)
        class(bitdose_job_file), intent(in) :: self
        type(bitdose_grid), intent(out) :: grid
        type(raw_grid) :: raw
        type(raw_error) :: outcome
        call raw_grid_init(raw, int(c_sizeof(raw), c_int64_t))
        if (raw_job_file_grid(raw, self%raw, outcome) /= BITDOSE_OK) call fail(outcome)
        call grid_of(raw, grid)
    end subroutine file_grid

    !> materials(1) is number 0 in the grid.
    subroutine file_materials(self, materials)
        class(bitdose_job_file), intent(in) :: self
        type(bitdose_material), allocatable, intent(out) :: materials(:)
        type(bitdose_material) :: material
        type(raw_material) :: raw
        type(raw_error) :: outcome
        call raw_material_init(raw, int(c_sizeof(raw), c_int64_t))
        allocate (materials(0))
        do while (raw_job_file_material(raw, self%raw, size(materials, kind=c_int32_t), outcome) == BITDOSE_OK)
            call material_of(raw, material)
            materials = [materials, material]
        end do
    end subroutine file_materials

    !> What the user should be told: one line for each number from 1, and "" past the last.
    function note(self, number) result(line)
        class(bitdose_job_file), intent(in) :: self
        integer, intent(in) :: number
        character(len=:), allocatable :: line
        call copy_text(raw_job_file_note(self%raw, int(number - 1, c_int32_t)), line)
    end function note

    !> "Gy" for a plan, and else "Gy per history".
    function dose_unit(self) result(text)
        class(bitdose_job_file), intent(in) :: self
        character(len=:), allocatable :: text
        call copy_text(raw_job_file_dose_unit(self%raw), text)
    end function dose_unit

    !> Finds, before a run, what would stop write_dose.
    subroutine check_dose_path(self, path, error)
        class(bitdose_job_file), intent(in) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_dose_check_path(c_text(path), self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine check_dose_path

    !> Writes NAME.mha or NAME.3ddose with the uncertainty, or NAME.dcm; and NAME.record.json.
    subroutine write_dose(self, path, result, error)
        class(bitdose_job_file), intent(in) :: self
        character(len=*), intent(in) :: path
        type(bitdose_result), intent(in) :: result
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_dose_write(c_text(path), self%raw, result%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine write_dose

    subroutine check_part_path(self, path, error)
        class(bitdose_job_file), intent(in) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_part_check_path(c_text(path), self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine check_part_path

    subroutine write_part(self, path, result, error)
        class(bitdose_job_file), intent(in) :: self
        character(len=*), intent(in) :: path
        type(bitdose_result), intent(in) :: result
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_part_write(c_text(path), self%raw, result%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine write_part

    !> Adds what write_part wrote.
    subroutine bitdose_add_part(parts, path, error)
        type(bitdose_merge), intent(inout) :: parts
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_part_add(parts%raw, c_text(path), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine bitdose_add_part

    subroutine read_record(self, path, error)
        class(bitdose_record), intent(inout) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call self%expect(raw_record_free)
        if (raw_record_read(self%raw, c_text(path), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine read_record

    !> BITDOSE_MISMATCH if an input file, the job or the physics version differs.
    subroutine recorded_job(self, file, error)
        class(bitdose_record), intent(in) :: self
        type(bitdose_job_file), intent(inout) :: file
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call file%expect(raw_job_file_free)
        if (raw_record_job(file%raw, self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine recorded_job

    !> BITDOSE_MISMATCH unless this dose, and the dose files, are as recorded.
    subroutine check_record(self, result, error)
        class(bitdose_record), intent(in) :: self
        type(bitdose_result), intent(in) :: result
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_record_check(self%raw, result%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine check_record

    subroutine open_checkpoint(self, path, error)
        class(bitdose_checkpoint_file), intent(inout) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call self%expect(raw_checkpoint_file_free)
        if (raw_checkpoint_file_open(self%raw, c_text(path), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine open_checkpoint

    !> A run with these options resumes from what the file held when it was opened, and keeps its state there.
    subroutine attach(self, options, error)
        class(bitdose_checkpoint_file), intent(in) :: self
        type(bitdose_run_options), intent(inout) :: options
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (.not. allocated(options%attached)) allocate (options%attached)
        call raw_run_options_init(options%attached, int(c_sizeof(options%attached), c_int64_t))
        if (raw_checkpoint_file_attach(options%attached, self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine attach

    !> Once the run has ended: fails if the last save did.
    subroutine check_last_save(self, error)
        class(bitdose_checkpoint_file), intent(in) :: self
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_checkpoint_file_status(self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine check_last_save

    !> Deletes the file. Call it once the result is safely stored.
    subroutine remove(self, error)
        class(bitdose_checkpoint_file), intent(in) :: self
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_checkpoint_file_remove(self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine remove

end module bitdose_job_files
