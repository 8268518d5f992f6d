! Written from the C headers by bindings/generator/generate.py. Do not edit.
module bitdose_clinic_raw
    use, intrinsic :: iso_c_binding
    use bitdose_raw
    implicit none
    public

    interface
        function raw_checkpoint_file_open(checkpoint, path, error) bind(c, name="bitdose_checkpoint_file_open")
            import
            implicit none
            type(c_ptr), intent(out) :: checkpoint
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_open
        end function raw_checkpoint_file_open
        subroutine raw_checkpoint_file_free(checkpoint) bind(c, name="bitdose_checkpoint_file_free")
            import
            implicit none
            type(c_ptr), value :: checkpoint
        end subroutine raw_checkpoint_file_free
        function raw_checkpoint_file_attach(options, checkpoint, error) bind(c, name="bitdose_checkpoint_file_attach")
            import
            implicit none
            type(raw_run_options), intent(inout) :: options
            type(c_ptr), value :: checkpoint
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_attach
        end function raw_checkpoint_file_attach
        function raw_checkpoint_file_status(checkpoint, error) bind(c, name="bitdose_checkpoint_file_status")
            import
            implicit none
            type(c_ptr), value :: checkpoint
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_status
        end function raw_checkpoint_file_status
        function raw_checkpoint_file_remove(checkpoint, error) bind(c, name="bitdose_checkpoint_file_remove")
            import
            implicit none
            type(c_ptr), value :: checkpoint
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_remove
        end function raw_checkpoint_file_remove
        function raw_job_file_read(file, path, error) bind(c, name="bitdose_job_file_read")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_read
        end function raw_job_file_read
        subroutine raw_job_file_free(file) bind(c, name="bitdose_job_file_free")
            import
            implicit none
            type(c_ptr), value :: file
        end subroutine raw_job_file_free
        function raw_job_file_set(file, key, value, error) bind(c, name="bitdose_job_file_set")
            import
            implicit none
            type(c_ptr), value :: file
            character(kind=c_char), intent(in) :: key(*)
            character(kind=c_char), intent(in) :: value(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_set
        end function raw_job_file_set
        function raw_job_file_job(file) bind(c, name="bitdose_job_file_job")
            import
            implicit none
            type(c_ptr), value :: file
            type(c_ptr) :: raw_job_file_job
        end function raw_job_file_job
        function raw_job_file_run_options(options, file, error) bind(c, name="bitdose_job_file_run_options")
            import
            implicit none
            type(raw_run_options), intent(inout) :: options
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_run_options
        end function raw_job_file_run_options
        function raw_job_file_grid(grid, file, error) bind(c, name="bitdose_job_file_grid")
            import
            implicit none
            type(raw_grid), intent(inout) :: grid
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_grid
        end function raw_job_file_grid
        function raw_job_file_material(material, file, index, error) bind(c, name="bitdose_job_file_material")
            import
            implicit none
            type(raw_material), intent(inout) :: material
            type(c_ptr), value :: file
            integer(c_int32_t), value :: index
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_material
        end function raw_job_file_material
        function raw_job_file_note(file, index) bind(c, name="bitdose_job_file_note")
            import
            implicit none
            type(c_ptr), value :: file
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_job_file_note
        end function raw_job_file_note
        function raw_dose_check_path(path, file, error) bind(c, name="bitdose_dose_check_path")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_check_path
        end function raw_dose_check_path
        function raw_dose_write(path, file, result, error) bind(c, name="bitdose_dose_write")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_write
        end function raw_dose_write
        function raw_part_check_path(path, file, error) bind(c, name="bitdose_part_check_path")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_check_path
        end function raw_part_check_path
        function raw_part_write(path, file, result, error) bind(c, name="bitdose_part_write")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_write
        end function raw_part_write
        function raw_part_read_job(file, path, error) bind(c, name="bitdose_part_read_job")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_read_job
        end function raw_part_read_job
        function raw_part_add(merge, path, error) bind(c, name="bitdose_part_add")
            import
            implicit none
            type(c_ptr), value :: merge
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_add
        end function raw_part_add
        function raw_record_read(record, path, error) bind(c, name="bitdose_record_read")
            import
            implicit none
            type(c_ptr), intent(out) :: record
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_read
        end function raw_record_read
        subroutine raw_record_free(record) bind(c, name="bitdose_record_free")
            import
            implicit none
            type(c_ptr), value :: record
        end subroutine raw_record_free
        function raw_record_job(file, record, error) bind(c, name="bitdose_record_job")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            type(c_ptr), value :: record
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_job
        end function raw_record_job
        function raw_record_check(record, result, error) bind(c, name="bitdose_record_check")
            import
            implicit none
            type(c_ptr), value :: record
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_check
        end function raw_record_check
    end interface
end module bitdose_clinic_raw
