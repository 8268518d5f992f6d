! Slices, depth doses and profiles of doses, as pictures or tables.
module bitdose_plots
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_clinic_raw
    use bitdose_doses, only: bitdose_dose
    use bitdose_handles, only: bitdose_handle
    implicit none
    private

    type, public, extends(bitdose_handle) :: bitdose_plot
    contains
        procedure :: create
        procedure :: add
        procedure :: write => write_plot
    end type bitdose_plot

contains

    !> `axis` is a line's direction, or a slice's normal. Where `point_mm` is absent or NaN, the first dose decides.
    subroutine create(self, kind, axis, point_mm, ct_folder, relative, error)
        class(bitdose_plot), intent(inout) :: self
        integer, intent(in) :: kind
        integer, intent(in), optional :: axis
        real(c_double), intent(in), optional :: point_mm(3)
        character(len=*), intent(in), optional :: ct_folder
        logical, intent(in), optional :: relative
        type(bitdose_error), intent(out), optional :: error
        character(kind=c_char), allocatable, target :: folder(:)
        type(raw_plot_options) :: raw
        type(raw_error) :: outcome
        call self%expect(raw_plot_free)
        call raw_plot_options_init(raw, int(c_sizeof(raw), c_int64_t))
        if (present(axis)) raw%axis = axis
        if (present(point_mm)) raw%point_mm = point_mm
        if (present(ct_folder)) folder = c_text(ct_folder)
        if (present(relative)) raw%relative = merge(1, 0, relative)
        raw%kind = kind
        raw%ct_folder = chars_at(folder)
        if (raw_plot_create(self%raw, raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine create

    subroutine add(self, dose, label, error)
        class(bitdose_plot), intent(inout) :: self
        type(bitdose_dose), intent(in) :: dose
        character(len=*), intent(in) :: label
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_plot_add(self%raw, dose%raw, c_text(label), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine add

    !> Writes NAME.png, NAME.svg or NAME.csv.
    subroutine write_plot(self, path, error)
        class(bitdose_plot), intent(in) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        if (raw_plot_write(c_text(path), self%raw, outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine write_plot

end module bitdose_plots
