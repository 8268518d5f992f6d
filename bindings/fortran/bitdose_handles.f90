! What owns an object of the library, and the listeners and procedures that the object calls.
module bitdose_handles
    use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_int8_t, c_int32_t, c_int64_t, c_null_ptr, c_ptr
    use bitdose_calls, only: text_at
    use bitdose_raw, only: raw_job_free, raw_progress, raw_run_cancel
    implicit none
    private
    public :: bitdose_log_procedure, bitdose_progress_procedure, bitdose_checkpoint_procedure
    public :: on_log, on_progress, on_checkpoint

    ! A listener is a callback with a context: the caller extends one of these types with data of its own. The library
    ! keeps a pointer to the listener, which must therefore be a target that outlives its run or its engine.

    type, public, abstract :: bitdose_log_listener
    contains
        procedure(log_method), deferred :: on_log
    end type bitdose_log_listener

    type, public, abstract :: bitdose_progress_listener
    contains
        procedure(progress_method), deferred :: on_progress
    end type bitdose_progress_listener

    !> Also receives the run's state, every few seconds and when the run is cancelled.
    type, public, abstract, extends(bitdose_progress_listener) :: bitdose_checkpoint_listener
    contains
        procedure(checkpoint_method), deferred :: on_checkpoint
    end type bitdose_checkpoint_listener

    ! All of these are called on the engine's threads, one at a time for each run or engine.
    abstract interface
        subroutine log_method(self, line)
            import :: bitdose_log_listener
            implicit none
            class(bitdose_log_listener), intent(inout) :: self
            character(len=*), intent(in) :: line
        end subroutine log_method

        !> Setting `cancel` cancels the run.
        subroutine progress_method(self, progress, cancel)
            import :: bitdose_progress_listener, raw_progress
            implicit none
            class(bitdose_progress_listener), intent(inout) :: self
            type(raw_progress), intent(in) :: progress
            logical, intent(inout) :: cancel
        end subroutine progress_method

        !> A status other than 0 fails the run.
        subroutine checkpoint_method(self, bytes, status)
            import :: bitdose_checkpoint_listener, c_int8_t
            implicit none
            class(bitdose_checkpoint_listener), intent(inout) :: self
            integer(c_int8_t), intent(in) :: bytes(:)
            integer, intent(out) :: status
        end subroutine checkpoint_method

        ! A callback that needs no context, such as one that prints, may be a plain procedure of the same arguments.

        subroutine bitdose_log_procedure(line)
            implicit none
            character(len=*), intent(in) :: line
        end subroutine bitdose_log_procedure

        subroutine bitdose_progress_procedure(progress, cancel)
            import :: raw_progress
            implicit none
            type(raw_progress), intent(in) :: progress
            logical, intent(inout) :: cancel
        end subroutine bitdose_progress_procedure

        subroutine bitdose_checkpoint_procedure(bytes, status)
            import :: c_int8_t
            implicit none
            integer(c_int8_t), intent(in) :: bytes(:)
            integer, intent(out) :: status
        end subroutine bitdose_checkpoint_procedure
    end interface

    type, public :: callback_set
        class(bitdose_log_listener), pointer :: log_listener => null()
        class(bitdose_progress_listener), pointer :: progress_listener => null()
        class(bitdose_checkpoint_listener), pointer :: checkpoint_listener => null()
        procedure(bitdose_log_procedure), pointer, nopass :: log => null()
        procedure(bitdose_progress_procedure), pointer, nopass :: progress => null()
        procedure(bitdose_checkpoint_procedure), pointer, nopass :: checkpoint => null()
        type(c_ptr) :: run = c_null_ptr
        procedure(raw_run_cancel), pointer, nopass :: cancel_run => null()
        logical :: cancel = .false.
    end type callback_set

    !> Freed by `free`, when it is filled again, and when it goes out of scope. It cannot be copied.
    type, public :: bitdose_handle
        type(c_ptr) :: raw = c_null_ptr
        procedure(raw_job_free), pointer, nopass :: release => null()
        type(callback_set), pointer :: callbacks => null()
    contains
        procedure, non_overridable :: free
        procedure, non_overridable :: expect
        procedure, private :: refuse_copy
        generic :: assignment(=) => refuse_copy
        final :: finalise
    end type bitdose_handle

contains

    subroutine free(self)
        class(bitdose_handle), intent(inout) :: self
        if (c_associated(self%raw)) call self%release(self%raw)
        self%raw = c_null_ptr
        if (associated(self%callbacks)) deallocate (self%callbacks)
    end subroutine free

    !> Makes room for an object that `release` frees.
    subroutine expect(self, release)
        class(bitdose_handle), intent(inout) :: self
        procedure(raw_job_free) :: release
        call self%free()
        self%release => release
    end subroutine expect

    impure elemental subroutine finalise(self)
        type(bitdose_handle), intent(inout) :: self
        call self%free()
    end subroutine finalise

    impure elemental subroutine refuse_copy(self, other)
        class(bitdose_handle), intent(inout) :: self
        class(bitdose_handle), intent(in) :: other
        if (c_associated(other%raw)) error stop "bitdose: a handle cannot be copied"
        call self%free()
    end subroutine refuse_copy

    recursive subroutine on_log(line, payload) bind(c, name="bitdose_fortran_on_log")
        type(c_ptr), value :: line, payload
        type(callback_set), pointer :: callbacks
        call c_f_pointer(payload, callbacks)
        if (associated(callbacks%log)) call callbacks%log(text_at(line))
        if (associated(callbacks%log_listener)) call callbacks%log_listener%on_log(text_at(line))
    end subroutine on_log

    recursive subroutine on_progress(progress, payload) bind(c, name="bitdose_fortran_on_progress")
        type(raw_progress), intent(in) :: progress
        type(c_ptr), value :: payload
        type(callback_set), pointer :: callbacks
        call c_f_pointer(payload, callbacks)
        if (associated(callbacks%progress) .and. .not. callbacks%cancel) then
            call callbacks%progress(progress, callbacks%cancel)
        end if
        if (associated(callbacks%progress_listener) .and. .not. callbacks%cancel) then
            call callbacks%progress_listener%on_progress(progress, callbacks%cancel)
        end if
        if (callbacks%cancel) call callbacks%cancel_run(callbacks%run)
    end subroutine on_progress

    recursive function on_checkpoint(bytes, byte_count, payload) bind(c, name="bitdose_fortran_on_checkpoint")
        integer(c_int64_t), value :: byte_count
        integer(c_int8_t), intent(in) :: bytes(byte_count)
        type(c_ptr), value :: payload
        integer(c_int32_t) :: on_checkpoint
        type(callback_set), pointer :: callbacks
        integer :: status
        call c_f_pointer(payload, callbacks)
        status = 0
        if (associated(callbacks%checkpoint)) call callbacks%checkpoint(bytes, status)
        if (associated(callbacks%checkpoint_listener) .and. status == 0) then
            call callbacks%checkpoint_listener%on_checkpoint(bytes, status)
        end if
        on_checkpoint = int(status, c_int32_t)
    end function on_checkpoint

end module bitdose_handles
