! A phase space that is read when it is needed.
module bitdose_streams
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_raw
    implicit none
    private
    public :: add_stream_to

    !> A phase space of any size: extend it with what `read` needs. Dose is per original history.
    type, public, abstract :: bitdose_stream
        integer(c_int64_t) :: count = 0
        real(c_double) :: original_histories = 0  !< 0: one for each particle
        real(c_double) :: weight = 1
        integer :: page_particles = 2**22
    contains
        procedure(read_particles), deferred :: read
    end type bitdose_stream

    abstract interface
        !> Fills the arrays from particle number `first`, from 0, with the same values each time. Called on any thread.
        subroutine read_particles(self, first, particles, energies_mev, positions_mm, directions, weights, error)
            import :: bitdose_error, bitdose_stream, c_float, c_int32_t, c_int64_t
            implicit none
            class(bitdose_stream), intent(inout) :: self
            integer(c_int64_t), intent(in) :: first
            integer(c_int32_t), intent(out) :: particles(:)
            real(c_float), intent(out) :: energies_mev(:), positions_mm(:, :), directions(:, :)
            real(c_float), intent(inout) :: weights(:)  !< they start as 1
            type(bitdose_error), intent(inout) :: error
        end subroutine read_particles
    end interface

    type :: kept_stream
        class(bitdose_stream), allocatable :: stream
    end type kept_stream

contains

    recursive function on_read(first, n, particles, energies, positions, directions, weights, payload, outcome) &
            result(status) bind(c, name="bitdose_fortran_on_read")
        integer(c_int64_t), value :: first, n
        integer(c_int32_t), intent(out) :: particles(n)
        real(c_float), intent(out) :: energies(n), positions(3, n), directions(3, n)
        real(c_float), intent(inout) :: weights(n)
        type(c_ptr), value :: payload
        type(raw_error), intent(inout) :: outcome
        integer(c_int32_t) :: status
        type(kept_stream), pointer :: kept
        type(bitdose_error) :: error
        call c_f_pointer(payload, kept)
        call kept%stream%read(first, particles, energies, positions, directions, weights, error)
        error%message(len(error%message):) = ""
        outcome%message(:len_trim(error%message) + 1) = c_text(error%message)
        status = error%status
    end function on_read

    recursive subroutine on_release(payload) bind(c, name="bitdose_fortran_on_release")
        type(c_ptr), value :: payload
        type(kept_stream), pointer :: kept
        call c_f_pointer(payload, kept)
        deallocate (kept)
    end subroutine on_release

    subroutine add_stream_to(job, stream, error)
        type(c_ptr), intent(in) :: job
        class(bitdose_stream), intent(in) :: stream
        type(bitdose_error), intent(out), optional :: error
        type(kept_stream), pointer :: kept
        type(raw_stream) :: raw
        type(raw_error) :: outcome
        allocate (kept)
        allocate (kept%stream, source=stream)
        call raw_stream_init(raw, int(c_sizeof(raw), c_int64_t))
        raw%count = stream%count
        raw%original_histories = stream%original_histories
        raw%weight = stream%weight
        raw%page_particles = stream%page_particles
        raw%read = c_funloc(on_read)
        raw%release = c_funloc(on_release)
        raw%payload = c_loc(kept)
        if (raw_job_add_stream(job, raw, outcome) == BITDOSE_OK) return
        deallocate (kept)
        call fail(outcome, error)
    end subroutine add_stream_to

end module bitdose_streams
