! The check of a DICOM plan against its planning system's dose.
module bitdose_plan_checks
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_clinic_raw
    use bitdose_engines, only: bitdose_engine
    use bitdose_handles, only: bitdose_handle, bitdose_progress_listener, bitdose_progress_procedure, callback_set, &
        on_progress
    implicit none
    private

    !> One condition of the verdict.
    type, public :: bitdose_qa_check
        character(len=:), allocatable :: name
        real(c_double) :: value_percent = 0, limit_percent = 0
        logical :: is_gamma = .false., passes = .false.
        character(len=:), allocatable :: kind, unit
        real(c_double) :: value = 0, tolerance = 0, action_limit = 0, sigma = 0
        integer :: bound = 0, level = BITDOSE_LEVEL_NONE
    end type bitdose_qa_check

    !> A structure's dose-volume histogram. dNN_gy is the least dose in the hottest NN percent.
    type, public :: bitdose_dvh
        character(len=:), allocatable :: name, kind
        real(c_double) :: volume_cm3 = 0, covered_percent = 0, mean_gy = 0, min_gy = 0, max_gy = 0
        real(c_double) :: d98_gy = 0, d95_gy = 0, d50_gy = 0, d2_gy = 0, bin_gy = 0
        real(c_double), allocatable :: volume_percent(:)  !< item i: the share that has at least (i - 1) * bin_gy
    end type bitdose_dvh

    type, public :: bitdose_qa_findings
        integer :: verdict = BITDOSE_QA_NOT_COMPARED, fractions = 0
        integer(c_int64_t) :: histories = 0
        real(c_double) :: uncertainty_percent = 0, elapsed_s = 0
        type(bitdose_qa_check), allocatable :: checks(:)
        type(bitdose_dvh), allocatable :: dvhs(:)
        type(bitdose_dvh), allocatable :: planned_dvhs(:)  !< in the same order; none without a planned dose
        integer :: level = BITDOSE_LEVEL_NONE
    end type bitdose_qa_findings

    !> Serves one check: create, set, read, then run.
    type, public, extends(bitdose_handle) :: bitdose_qa
    contains
        procedure :: create
        procedure :: set
        procedure :: read => read_case
        procedure :: run
        procedure :: warning
    end type bitdose_qa

contains

    subroutine create(self, error)
        class(bitdose_qa), intent(inout) :: self
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call self%expect(raw_qa_free)
        if (raw_qa_create(self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine create

    !> Sets a key of docs/physicist/qa.md, such as "uncertainty_percent", as if it were typed in a settings file.
    subroutine set(self, key, text, error)
        class(bitdose_qa), intent(inout) :: self
        character(len=*), intent(in) :: key, text
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_qa_set(self%raw, c_text(key), c_text(text), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine set

    !> Reads and checks the files. `machine` is a file, or a generic model's name; or "" after setting "machine".
    subroutine read_case(self, folder, machine, out_folder, error)
        class(bitdose_qa), intent(inout) :: self
        character(len=*), intent(in) :: folder, machine, out_folder
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_qa_read(self%raw, c_text(folder), c_text(machine), c_text(out_folder), outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        end if
    end subroutine read_case

    !> Computes, judges and writes. A plan that fails its check is no error.
    subroutine run(self, engine, findings, progress, audit_share, use_every_device, error, listener)
        class(bitdose_qa), intent(inout) :: self
        type(bitdose_engine), intent(in) :: engine
        type(bitdose_qa_findings), intent(out) :: findings
        procedure(bitdose_progress_procedure), optional :: progress
        real(c_double), intent(in), optional :: audit_share
        logical, intent(in), optional :: use_every_device
        type(bitdose_error), intent(out), optional :: error
        class(bitdose_progress_listener), pointer, intent(in), optional :: listener
        type(callback_set), target :: callbacks
        type(raw_run_options) :: raw
        type(raw_error) :: outcome
        call raw_run_options_init(raw, int(c_sizeof(raw), c_int64_t))
        if (present(audit_share)) raw%audit_share = audit_share
        if (present(use_every_device)) raw%use_every_device = merge(1, 0, use_every_device)
        if (present(progress) .or. present(listener)) then
            if (present(progress)) callbacks%progress => progress
            if (present(listener)) callbacks%progress_listener => listener
            callbacks%run = self%raw
            callbacks%cancel_run => raw_qa_cancel
            raw%progress = c_funloc(on_progress)
            raw%progress_payload = c_loc(callbacks)
        end if
        if (raw_qa_run(self%raw, engine%raw, raw, outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        else
            call get_findings(self%raw, findings)
        end if
    end subroutine run

    !> One line for each number from 1, and "" past the last. The run may add to those from reading.
    function warning(self, number) result(line)
        class(bitdose_qa), intent(in) :: self
        integer, intent(in) :: number
        character(len=:), allocatable :: line
        call copy_text(raw_qa_warning(self%raw, int(number - 1, c_int32_t)), line)
    end function warning

    subroutine get_findings(qa, findings)
        type(c_ptr), intent(in) :: qa
        type(bitdose_qa_findings), intent(out) :: findings
        type(raw_qa_summary) :: raw
        type(raw_error) :: outcome
        integer(c_int32_t) :: i
        call raw_qa_summary_init(raw, int(c_sizeof(raw), c_int64_t))
        if (raw_qa_get_summary(raw, qa, outcome) /= BITDOSE_OK) call fail(outcome)
        findings = bitdose_qa_findings(raw%verdict, raw%fractions, raw%histories, raw%uncertainty_percent, &
            raw%elapsed_s)
        findings%level = raw%level
        allocate (findings%checks(raw%check_count), findings%dvhs(raw%structure_count))
        allocate (findings%planned_dvhs(merge(0, raw%structure_count, raw%has_planned_dose == 0)))
        do i = 1, raw%check_count
            call get_check(qa, i - 1, findings%checks(i))
        end do
        do i = 1, raw%structure_count
            call get_dvh(qa, i - 1, 0, findings%dvhs(i))
            if (i <= size(findings%planned_dvhs)) call get_dvh(qa, i - 1, 1, findings%planned_dvhs(i))
        end do
    end subroutine get_findings

    subroutine get_check(qa, number, check)
        type(c_ptr), intent(in) :: qa
        integer(c_int32_t), intent(in) :: number
        type(bitdose_qa_check), intent(out) :: check
        type(raw_qa_check) :: raw
        type(raw_error) :: outcome
        call raw_qa_check_init(raw, int(c_sizeof(raw), c_int64_t))
        if (raw_qa_get_check(raw, qa, number, outcome) /= BITDOSE_OK) call fail(outcome)
        call copy_text(raw%name, check%name)
        check%value_percent = raw%value_percent
        check%limit_percent = raw%limit_percent
        check%is_gamma = raw%is_gamma /= 0
        check%passes = raw%passes /= 0
        call copy_text(raw%kind, check%kind)
        call copy_text(raw%unit, check%unit)
        check%value = raw%value
        check%tolerance = raw%tolerance
        check%action_limit = raw%action_limit
        check%sigma = raw%sigma
        check%bound = raw%bound
        check%level = raw%level
    end subroutine get_check

    subroutine get_dvh(qa, number, planned, dvh)
        type(c_ptr), intent(in) :: qa
        integer(c_int32_t), intent(in) :: number, planned
        type(bitdose_dvh), intent(out) :: dvh
        type(raw_qa_dvh) :: raw
        type(raw_error) :: outcome
        call raw_qa_dvh_init(raw, int(c_sizeof(raw), c_int64_t))
        if (raw_qa_get_dvh(raw, qa, number, planned, outcome) /= BITDOSE_OK) call fail(outcome)
        call copy_text(raw%name, dvh%name)
        call copy_text(raw%kind, dvh%kind)
        call copy_doubles(raw%volume_percent, int(raw%bin_count), dvh%volume_percent)
        if (.not. allocated(dvh%volume_percent)) allocate (dvh%volume_percent(0))
        dvh%volume_cm3 = raw%volume_cm3
        dvh%covered_percent = raw%covered_percent
        dvh%mean_gy = raw%mean_gy
        dvh%min_gy = raw%min_gy
        dvh%max_gy = raw%max_gy
        dvh%d98_gy = raw%d98_gy
        dvh%d95_gy = raw%d95_gy
        dvh%d50_gy = raw%d50_gy
        dvh%d2_gy = raw%d2_gy
        dvh%bin_gy = raw%bin_gy
    end subroutine get_dvh

end module bitdose_plan_checks
