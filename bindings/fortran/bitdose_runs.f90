! A run: one job being computed.
module bitdose_runs
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_engines, only: bitdose_engine
    use bitdose_handles
    use bitdose_jobs, only: bitdose_base_job
    use bitdose_raw
    use bitdose_results, only: bitdose_result
    implicit none
    private

    type, public :: bitdose_run_options
        integer(c_int64_t) :: histories = 0  !< with a target uncertainty, a ceiling
        integer(c_int64_t) :: seed = 1       !< its 64 bits: a negative seed stands for that plus 2**64
        real(c_double) :: uncertainty_percent = 0
        integer :: part = 1, part_count = 1
        real(c_double) :: audit_share = 0
        logical :: use_every_device = .false.
        integer(c_int8_t), allocatable :: resume_bytes(:)
        type(raw_run_options), allocatable :: attached  !< by a bitdose_checkpoint_file
    end type bitdose_run_options

    !> Freeing it cancels it, and waits for its end.
    type, public, extends(bitdose_handle) :: bitdose_run
    contains
        procedure :: start
        procedure :: poll
        procedure :: wait
        procedure :: snapshot
        procedure :: cancel
    end type bitdose_run

contains

    !> `raw` points into `options`.
    subroutine describe(options, raw)
        type(bitdose_run_options), intent(in), target :: options
        type(raw_run_options), intent(out) :: raw
        call raw_run_options_init(raw, int(c_sizeof(raw), c_int64_t))
        if (allocated(options%attached)) raw = options%attached
        raw%histories = options%histories
        raw%seed = options%seed
        raw%uncertainty_percent = options%uncertainty_percent
        raw%part = options%part
        raw%part_count = options%part_count
        raw%audit_share = options%audit_share
        raw%use_every_device = merge(1, 0, options%use_every_device)
        if (.not. allocated(options%resume_bytes)) return
        raw%resume_bytes = bytes_at(options%resume_bytes)
        raw%resume_byte_count = size(options%resume_bytes, kind=c_int64_t)
    end subroutine describe

    !> Returns at once. The listener may be a bitdose_checkpoint_listener.
    subroutine start(self, engine, job, options, progress, checkpoint, error, listener)
        class(bitdose_run), intent(inout) :: self
        type(bitdose_engine), intent(in) :: engine
        class(bitdose_base_job), intent(in) :: job
        type(bitdose_run_options), intent(in), target :: options
        procedure(bitdose_progress_procedure), optional :: progress
        procedure(bitdose_checkpoint_procedure), optional :: checkpoint
        type(bitdose_error), intent(out), optional :: error
        class(bitdose_progress_listener), pointer, intent(in), optional :: listener
        type(raw_run_options) :: raw
        type(raw_error) :: outcome
        logical :: wants_checkpoints
        call self%expect(raw_run_free)
        allocate (self%callbacks)
        if (present(progress)) self%callbacks%progress => progress
        if (present(checkpoint)) self%callbacks%checkpoint => checkpoint
        if (present(listener)) self%callbacks%progress_listener => listener
        if (associated(self%callbacks%progress_listener)) then
            select type (listener)
            class is (bitdose_checkpoint_listener)
                self%callbacks%checkpoint_listener => listener
            end select
        end if
        wants_checkpoints = present(checkpoint) .or. associated(self%callbacks%checkpoint_listener)
        if (allocated(options%attached) .and. (wants_checkpoints .or. allocated(options%resume_bytes))) then
            call refuse(bad_input("checkpoint", "a file is attached already"), error)
            return
        end if
        call describe(options, raw)
        if (present(progress) .or. present(listener)) then
            self%callbacks%cancel_run => raw_run_cancel
            raw%progress = c_funloc(on_progress)
            raw%progress_payload = c_loc(self%callbacks)
        end if
        if (wants_checkpoints) then
            raw%checkpoint = c_funloc(on_checkpoint)
            raw%checkpoint_payload = c_loc(self%callbacks)
        end if
        if (raw_run_start(self%callbacks%run, engine%raw, job%raw_job(), raw, outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        end if
        self%raw = self%callbacks%run
    end subroutine start

    type(raw_progress) function poll(self) result(progress)
        class(bitdose_run), intent(in) :: self
        type(raw_error) :: outcome
        call raw_progress_init(progress, int(c_sizeof(progress), c_int64_t))
        if (raw_run_poll(progress, self%raw, outcome) /= BITDOSE_OK) call fail(outcome)
    end function poll

    subroutine wait(self, result, error)
        class(bitdose_run), intent(in) :: self
        type(bitdose_result), intent(inout) :: result
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call result%expect(raw_result_free)
        if (raw_run_wait(result%raw, self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine wait

    !> The dose so far. Fails before the first batch is complete.
    subroutine snapshot(self, result, error)
        class(bitdose_run), intent(in) :: self
        type(bitdose_result), intent(inout) :: result
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call result%expect(raw_result_free)
        if (raw_run_snapshot(result%raw, self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine snapshot

    !> Returns at once. `wait` then fails with BITDOSE_CANCELLED.
    subroutine cancel(self)
        class(bitdose_run), intent(in) :: self
        call raw_run_cancel(self%raw)
    end subroutine cancel

end module bitdose_runs
