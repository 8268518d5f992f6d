! Turns one file into another: doses, phantoms, phase spaces and spectra.
module bitdose_conversion
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_clinic_raw
    implicit none
    private
    public :: bitdose_convert

contains

    !> The names' endings choose the formats. `notes` has lines that say what was read, written and lost.
    subroutine bitdose_convert(from_path, to_path, values, template_path, particle, plane_mm, bin_count, notes, &
            error)
        character(len=*), intent(in) :: from_path, to_path
        character(len=*), intent(in), optional :: values, template_path, particle
        real(c_double), intent(in), optional :: plane_mm
        integer, intent(in), optional :: bin_count
        character(len=:), allocatable, intent(out), optional :: notes
        type(bitdose_error), intent(out), optional :: error
        character(kind=c_char), allocatable, target :: meaning(:), template(:), chosen(:), lines(:)
        type(raw_convert_options) :: raw
        type(raw_error) :: outcome
        call raw_convert_options_init(raw, int(c_sizeof(raw), c_int64_t))
        if (present(values)) meaning = c_text(values)
        if (present(template_path)) template = c_text(template_path)
        if (present(particle)) chosen = c_text(particle)
        if (present(plane_mm)) raw%plane_mm = plane_mm
        if (present(bin_count)) raw%bin_count = bin_count
        raw%has_plane = merge(1, 0, present(plane_mm))
        raw%values = chars_at(meaning)
        raw%template_path = chars_at(template)
        raw%particle = chars_at(chosen)
        allocate (lines(2**16), source=c_null_char)
        if (raw_convert(lines, size(lines, kind=c_int64_t), c_text(from_path), c_text(to_path), raw, outcome) &
            /= BITDOSE_OK) call fail(outcome, error)
        if (present(notes)) notes = text_at(chars_at(lines))
    end subroutine bitdose_convert

end module bitdose_conversion
