! An engine: the devices that compute. Nothing here changes a bit of the dose.
module bitdose_engines
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_handles, only: bitdose_handle, bitdose_log_listener, bitdose_log_procedure, on_log
    use bitdose_raw
    implicit none
    private
    public :: bitdose_version, bitdose_physics_version

    !> What is 0 or not allocated is left to the engine.
    type, public :: bitdose_engine_options
        character(len=:), allocatable :: devices  !< "all", or a list such as "cpu,opencl:0"
        character(len=:), allocatable :: cpu_target, cache_folder
        integer :: threads = 0, work_group = 0
        integer(c_int64_t) :: device_memory_mib = 0, host_memory_mib = 0
    end type bitdose_engine_options

    type, public :: bitdose_device
        character(len=:), allocatable :: id, name, detail
        character(len=:), allocatable :: reason  !< why it is not ready, or ""
        integer :: state = BITDOSE_DEVICE_MISSING
    end type bitdose_device

    !> Its runs take turns, and go on if it is freed.
    type, public, extends(bitdose_handle) :: bitdose_engine
    contains
        procedure :: create
        procedure :: devices
        procedure :: is_compiling
    end type bitdose_engine

contains

    function bitdose_version() result(version)
        character(len=:), allocatable :: version
        type(c_ptr) :: address
        address = raw_version()
        version = text_at(address)
    end function bitdose_version

    !> Releases with one physics version give the same bits for a job and a seed.
    integer function bitdose_physics_version()
        bitdose_physics_version = raw_physics_version()
    end function bitdose_physics_version

    subroutine create(self, options, log, error, listener)
        class(bitdose_engine), intent(inout) :: self
        type(bitdose_engine_options), intent(in), optional :: options
        procedure(bitdose_log_procedure), optional :: log
        type(bitdose_error), intent(out), optional :: error
        class(bitdose_log_listener), pointer, intent(in), optional :: listener
        character(kind=c_char), allocatable, target :: chosen(:), cpu_target(:), cache_folder(:)
        type(raw_engine_options) :: raw
        type(raw_error) :: outcome
        call self%expect(raw_engine_free)
        call raw_engine_options_init(raw, int(c_sizeof(raw), c_int64_t))
        if (present(options)) then
            if (allocated(options%devices)) chosen = c_text(options%devices)
            if (allocated(options%cpu_target)) cpu_target = c_text(options%cpu_target)
            if (allocated(options%cache_folder)) cache_folder = c_text(options%cache_folder)
            raw%devices = chars_at(chosen)
            raw%cpu_target = chars_at(cpu_target)
            raw%cache_folder = chars_at(cache_folder)
            raw%threads = options%threads
            raw%work_group = options%work_group
            raw%device_memory_mib = options%device_memory_mib
            raw%host_memory_mib = options%host_memory_mib
        end if
        if (present(log) .or. present(listener)) then
            allocate (self%callbacks)
            if (present(log)) self%callbacks%log => log
            if (present(listener)) self%callbacks%log_listener => listener
            raw%log = c_funloc(on_log)
            raw%log_payload = c_loc(self%callbacks)
        end if
        if (raw_engine_create(self%raw, raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine create

    !> Whether a device's kernels are being compiled in the background. Freeing the engine waits for that.
    logical function is_compiling(self)
        class(bitdose_engine), intent(in) :: self
        is_compiling = raw_engine_is_compiling(self%raw) /= 0
    end function is_compiling

    !> Every device that was found, ready or not.
    subroutine devices(self, list)
        class(bitdose_engine), intent(in) :: self
        type(bitdose_device), allocatable, intent(out) :: list(:)
        type(raw_device_info) :: raw
        type(raw_error) :: outcome
        integer(c_int32_t) :: i
        allocate (list(raw_engine_device_count(self%raw)))
        call raw_device_info_init(raw, int(c_sizeof(raw), c_int64_t))
        do i = 1, size(list)
            if (raw_engine_device(raw, self%raw, i - 1, outcome) /= BITDOSE_OK) call fail(outcome)
            list(i)%id = text_at(raw%id)
            list(i)%name = text_at(raw%name)
            list(i)%detail = text_at(raw%detail)
            list(i)%reason = text_at(raw%reason)
            list(i)%state = raw%state
        end do
    end subroutine devices

end module bitdose_engines
