! Errors, text and arrays at the boundary with C.
module bitdose_calls
    use, intrinsic :: iso_c_binding, only: c_associated, c_char, c_double, c_f_pointer, c_float, c_int8_t, c_int32_t, &
        c_loc, c_null_char, c_null_ptr, c_ptr, c_size_t
    use, intrinsic :: iso_fortran_env, only: error_unit
    use bitdose_raw, only: BITDOSE_BAD_INPUT, BITDOSE_OK, raw_error, raw_error_field, raw_error_problem
    implicit none
    private
    public :: fail, refuse, require_shape, c_text, text_at, text_in, bytes_at, chars_at, doubles_at, floats_at, ints_at
    public :: bad_input, copy_doubles, copy_text

    !> An optional argument of each call that can fail. Without it, a failure stops the program.
    type, public :: bitdose_error
        integer :: status = BITDOSE_OK
        character(len=1020) :: message = ""
        character(len=510) :: field = ""     !< the setting or argument at fault, if any
        character(len=1020) :: problem = ""  !< what the message says after the field
    end type bitdose_error

    interface
        pure function strlen(text) bind(c, name="strlen")
            import :: c_ptr, c_size_t
            implicit none
            type(c_ptr), value :: text
            integer(c_size_t) :: strlen
        end function strlen
    end interface

contains

    subroutine refuse(failure, error)
        type(bitdose_error), intent(in) :: failure
        type(bitdose_error), intent(out), optional :: error
        if (.not. present(error)) then
            write (error_unit, "(2a)") "bitdose: ", trim(failure%message)
            error stop 3
        end if
        error = failure
    end subroutine refuse

    subroutine fail(outcome, error)
        type(raw_error), intent(in), target :: outcome
        type(bitdose_error), intent(out), optional :: error
        type(c_ptr) :: field, problem
        field = raw_error_field(outcome)
        problem = raw_error_problem(outcome)
        call refuse(bitdose_error(outcome%status, text_in(outcome%message), text_at(field), text_at(problem)), error)
    end subroutine fail

    type(bitdose_error) function bad_input(field, problem)
        character(len=*), intent(in) :: field, problem
        bad_input = bitdose_error(BITDOSE_BAD_INPUT, field // ": " // problem, field, problem)
    end function bad_input

    subroutine require_shape(name, found, expected, refusal)
        character(len=*), intent(in) :: name
        integer, intent(in) :: found(:), expected(:)
        type(bitdose_error), intent(inout) :: refusal
        character(len=80) :: problem
        if (all(found == expected)) return
        write (problem, "(a, *(1x, i0))") "expected the shape", expected
        refusal = bad_input(name, problem)
    end subroutine require_shape

    !> Without its trailing blanks.
    pure function c_text(text)
        character(len=*), intent(in) :: text
        character(kind=c_char) :: c_text(len_trim(text) + 1)
        c_text = transfer(trim(text) // c_null_char, c_text)
    end function c_text

    !> Up to its NUL, and padded with blanks.
    pure function text_in(chars) result(text)
        character(kind=c_char), intent(in) :: chars(:)
        character(len=size(chars)) :: text
        text = transfer(chars, text)
        if (index(text, c_null_char) > 0) text(index(text, c_null_char):) = ""
    end function text_in

    function text_at(address) result(text)
        type(c_ptr), intent(in) :: address
        character(len=strlen(address)) :: text
        character(kind=c_char), pointer :: chars(:)
        call c_f_pointer(address, chars, [len(text)])
        text = text_in(chars)
    end function text_at

    !> "" for NULL.
    subroutine copy_text(address, text)
        type(c_ptr), intent(in) :: address
        character(len=:), allocatable, intent(out) :: text
        text = ""
        if (c_associated(address)) text = text_at(address)
    end subroutine copy_text

    !> Not allocated for NULL.
    subroutine copy_doubles(address, count, values)
        type(c_ptr), intent(in) :: address
        integer, intent(in) :: count
        real(c_double), allocatable, intent(out) :: values(:)
        real(c_double), pointer :: source(:)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, source, [count])
        values = source
    end subroutine copy_doubles

    ! Each gives the address of a contiguous target, or NULL for one that is not allocated.

    type(c_ptr) function bytes_at(values) result(address)
        integer(c_int8_t), intent(in), optional, target :: values(*)
        address = c_null_ptr
        if (present(values)) address = c_loc(values)
    end function bytes_at

    type(c_ptr) function chars_at(values) result(address)
        character(kind=c_char), intent(in), optional, target :: values(*)
        address = c_null_ptr
        if (present(values)) address = c_loc(values)
    end function chars_at

    type(c_ptr) function doubles_at(values) result(address)
        real(c_double), intent(in), optional, target :: values(*)
        address = c_null_ptr
        if (present(values)) address = c_loc(values)
    end function doubles_at

    type(c_ptr) function floats_at(values) result(address)
        real(c_float), intent(in), optional, target :: values(*)
        address = c_null_ptr
        if (present(values)) address = c_loc(values)
    end function floats_at

    type(c_ptr) function ints_at(values) result(address)
        integer(c_int32_t), intent(in), optional, target :: values(*)
        address = c_null_ptr
        if (present(values)) address = c_loc(values)
    end function ints_at

end module bitdose_calls
