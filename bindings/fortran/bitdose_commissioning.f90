! Models of linacs, and their fit to a clinic's measurements.
module bitdose_commissioning
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_clinic_raw
    use bitdose_engines, only: bitdose_engine
    use bitdose_handles, only: bitdose_log_listener, bitdose_log_procedure, callback_set, on_log
    implicit none
    private
    public :: bitdose_generic_machine, bitdose_write_machine, bitdose_check_commission, bitdose_commission

    type, public :: bitdose_commission_options
        integer(c_int64_t) :: seed = 1
        real(c_double) :: effort = 1  !< the histories are in proportion to it
        integer :: threads = 0        !< for the fit itself; 0: one for each core
        real(c_double) :: audit_share = 0
        logical :: use_every_device = .false.
    end type bitdose_commission_options

contains

    !> A generic model's name: one for each number from 1, and "" past the last.
    function bitdose_generic_machine(number) result(name)
        integer, intent(in) :: number
        character(len=:), allocatable :: name
        call copy_text(raw_generic_machine(int(number - 1, c_int32_t)), name)
    end function bitdose_generic_machine

    !> Writes a generic model, or another machine file, in this release's format.
    subroutine bitdose_write_machine(path, machine, error)
        character(len=*), intent(in) :: path, machine
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_machine_write(c_text(path), c_text(machine), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine bitdose_write_machine

    !> Finds, without an engine, what would stop bitdose_commission.
    subroutine bitdose_check_commission(machine_path, clinic_path, error)
        character(len=*), intent(in) :: machine_path, clinic_path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_commission_check(c_text(machine_path), c_text(clinic_path), outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        end if
    end subroutine bitdose_check_commission

    !> Takes minutes. Writes the machine file and its reports. `passes` says whether every beam reached its pass rate.
    subroutine bitdose_commission(machine_path, clinic_path, engine, options, passes, log, error, listener)
        character(len=*), intent(in) :: machine_path, clinic_path
        type(bitdose_engine), intent(in) :: engine
        type(bitdose_commission_options), intent(in) :: options
        logical, intent(out) :: passes
        procedure(bitdose_log_procedure), optional :: log
        type(bitdose_error), intent(out), optional :: error
        class(bitdose_log_listener), pointer, intent(in), optional :: listener
        type(callback_set), target :: callbacks
        type(raw_commission_options) :: raw
        type(raw_error) :: outcome
        integer(c_int32_t) :: passed
        call raw_commission_options_init(raw, int(c_sizeof(raw), c_int64_t))
        raw%seed = options%seed
        raw%effort = options%effort
        raw%threads = options%threads
        raw%audit_share = options%audit_share
        raw%use_every_device = merge(1, 0, options%use_every_device)
        if (present(log) .or. present(listener)) then
            if (present(log)) callbacks%log => log
            if (present(listener)) callbacks%log_listener => listener
            raw%log = c_funloc(on_log)
            raw%log_payload = c_loc(callbacks)
        end if
        passed = 0
        if (raw_commission(passed, c_text(machine_path), c_text(clinic_path), engine%raw, raw, outcome) &
            /= BITDOSE_OK) call fail(outcome, error)
        passes = passed /= 0
    end subroutine bitdose_commission

end module bitdose_commissioning
