! Doses from files or arrays, and their comparison.
module bitdose_doses
    use, intrinsic :: iso_c_binding
    use bitdose_calls
    use bitdose_clinic_raw
    use bitdose_handles, only: bitdose_handle
    use bitdose_phantom, only: bitdose_geometry, copy_edges, require_edges
    implicit none
    private

    type, public, extends(bitdose_geometry) :: bitdose_dose_grid
        real(c_float), allocatable :: values(:, :, :), sigmas(:, :, :)
        integer :: unit = BITDOSE_UNIT_UNKNOWN
        character(len=:), allocatable :: frame_of_reference
    end type bitdose_dose_grid

    type, public :: bitdose_gamma_options
        real(c_double) :: dose_percent = 3, distance_mm = 2, threshold_percent = 10, max_gamma = 2
        real(c_double) :: normalisation = 0    !< a dose; 0: the reference's maximum within the mask
        logical, allocatable :: mask(:, :, :)  !< the reference's voxels that count; else all
        logical :: local = .false.
        logical :: force = .false.             !< different units are a warning, not a refusal
        integer :: threads = 0
    end type bitdose_gamma_options

    !> Differences are evaluated less reference, in percent of the normalisation.
    type, public :: bitdose_comparison
        integer(c_int64_t) :: points = 0, passed = 0, points_outside = 0
        real(c_double) :: pass_percent = 0, mean_gamma = 0, max_gamma = 0, normalisation = 0
        real(c_double) :: mean_difference_percent = 0, rms_difference_percent = 0, largest_difference_percent = 0
        real(c_double) :: largest_difference_at_mm(3) = 0, high_dose_difference_percent = 0
        character(len=1024) :: warnings = ""  !< a line for each
    end type bitdose_comparison

    type, public, extends(bitdose_handle) :: bitdose_dose
    contains
        procedure :: create
        procedure :: read => read_dose
        procedure :: grid => dose_grid
        procedure :: save => save_dose
        procedure :: compare
    end type bitdose_dose

contains

    subroutine create(self, grid, error)
        class(bitdose_dose), intent(inout) :: self
        type(bitdose_dose_grid), intent(in), target :: grid
        type(bitdose_error), intent(out), optional :: error
        character(kind=c_char), allocatable, target :: frame(:)
        type(bitdose_error) :: refusal
        type(raw_dose_grid) :: raw
        type(raw_error) :: outcome
        call self%expect(raw_dose_free)
        call require_edges(grid, refusal)
        if (allocated(grid%values)) call require_shape("values", shape(grid%values), grid%voxels, refusal)
        if (allocated(grid%sigmas)) call require_shape("sigmas", shape(grid%sigmas), grid%voxels, refusal)
        if (allocated(grid%frame_of_reference)) frame = c_text(grid%frame_of_reference)
        call raw_dose_grid_init(raw, int(c_sizeof(raw), c_int64_t))
        raw = raw_dose_grid(size=raw%size, voxels=grid%voxels, corner_mm=grid%corner_mm, voxel_mm=grid%voxel_mm, &
            x_edges_mm=doubles_at(grid%x_edges_mm), y_edges_mm=doubles_at(grid%y_edges_mm), &
            z_edges_mm=doubles_at(grid%z_edges_mm), values=floats_at(grid%values), sigmas=floats_at(grid%sigmas), &
            frame_of_reference=chars_at(frame), unit=grid%unit, reserved=0)
        if (refusal%status /= BITDOSE_OK) then
            call refuse(refusal, error)
        else if (raw_dose_create(self%raw, raw, outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        end if
    end subroutine create

    !> An RTDOSE, a MetaImage or a .3ddose file.
    subroutine read_dose(self, path, error)
        class(bitdose_dose), intent(inout) :: self
        character(len=*), intent(in) :: path
        type(bitdose_error), intent(out), optional :: error
        type(raw_error) :: outcome
        call self%expect(raw_dose_free)
        if (raw_dose_read(self%raw, c_text(path), outcome) /= BITDOSE_OK) call fail(outcome, error)
    end subroutine read_dose

    type(raw_dose_grid) function described(dose) result(raw)
        class(bitdose_dose), intent(in) :: dose
        type(raw_error) :: outcome
        call raw_dose_grid_init(raw, int(c_sizeof(raw), c_int64_t))
        if (raw_dose_describe(raw, dose%raw, outcome) /= BITDOSE_OK) call fail(outcome)
    end function described

    subroutine dose_grid(self, grid)
        class(bitdose_dose), intent(in) :: self
        type(bitdose_dose_grid), intent(out) :: grid
        real(c_float), pointer :: values(:, :, :)
        type(raw_dose_grid) :: raw
        raw = described(self)
        grid%voxels = int(raw%voxels)
        grid%voxel_mm = raw%voxel_mm
        grid%corner_mm = raw%corner_mm
        grid%unit = raw%unit
        call copy_edges(raw%x_edges_mm, raw%y_edges_mm, raw%z_edges_mm, grid)
        call copy_text(raw%frame_of_reference, grid%frame_of_reference)
        call c_f_pointer(raw%values, values, grid%voxels)
        grid%values = values
        if (.not. c_associated(raw%sigmas)) return
        call c_f_pointer(raw%sigmas, values, grid%voxels)
        grid%sigmas = values
    end subroutine dose_grid

    !> Writes NAME.dcm, NAME.mha or NAME.3ddose. An RTDOSE takes the template's patient, and has 16 or 32 bits.
    subroutine save_dose(self, path, template_path, bits, error)
        class(bitdose_dose), intent(in) :: self
        character(len=*), intent(in) :: path
        character(len=*), intent(in), optional :: template_path
        integer, intent(in), optional :: bits
        type(bitdose_error), intent(out), optional :: error
        character(kind=c_char), allocatable, target :: template(:)
        integer(c_int32_t) :: depth
        type(raw_error) :: outcome
        depth = 0
        if (present(bits)) depth = bits
        if (present(template_path)) template = c_text(template_path)
        if (raw_dose_save(c_text(path), self%raw, chars_at(template), depth, outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        end if
    end subroutine save_dose

    !> Finds gamma at each voxel of this dose, which is the reference. `gamma` is -1 where a voxel was left out.
    subroutine compare(self, evaluated, options, comparison, gamma, error)
        class(bitdose_dose), intent(in) :: self
        type(bitdose_dose), intent(in) :: evaluated
        type(bitdose_gamma_options), intent(in) :: options
        type(bitdose_comparison), intent(out) :: comparison
        type(bitdose_dose_grid), intent(out), optional :: gamma
        type(bitdose_error), intent(out), optional :: error
        integer(c_int8_t), allocatable, target :: mask(:, :, :)
        type(bitdose_dose) :: values
        type(bitdose_error) :: refusal
        type(raw_comparison) :: found
        type(raw_dose_grid) :: grid
        type(raw_gamma_options) :: raw
        type(raw_error) :: outcome
        if (allocated(options%mask)) then
            grid = described(self)
            call require_shape("mask", shape(options%mask), int(grid%voxels), refusal)
            mask = merge(1_c_int8_t, 0_c_int8_t, options%mask)
        end if
        raw = gamma_options_in_c(options)
        raw%mask = bytes_at(mask)
        call raw_comparison_init(found, int(c_sizeof(found), c_int64_t))
        call values%expect(raw_dose_free)
        if (refusal%status /= BITDOSE_OK) then
            call refuse(refusal, error)
        else if (raw_dose_compare(found, values%raw, self%raw, evaluated%raw, raw, outcome) /= BITDOSE_OK) then
            call fail(outcome, error)
        else
            comparison = bitdose_comparison(found%points, found%passed, found%points_outside, found%pass_percent, &
                found%mean_gamma, found%max_gamma, found%normalisation, found%mean_difference_percent, &
                found%rms_difference_percent, found%largest_difference_percent, found%largest_difference_at_mm, &
                found%high_dose_difference_percent, text_in(found%warnings))
            if (present(gamma)) call values%grid(gamma)
        end if
    end subroutine compare

    type(raw_gamma_options) function gamma_options_in_c(options) result(raw)
        type(bitdose_gamma_options), intent(in) :: options
        call raw_gamma_options_init(raw, int(c_sizeof(raw), c_int64_t))
        raw%dose_percent = options%dose_percent
        raw%distance_mm = options%distance_mm
        raw%threshold_percent = options%threshold_percent
        raw%normalisation = options%normalisation
        raw%max_gamma = options%max_gamma
        raw%local = merge(1, 0, options%local)
        raw%force = merge(1, 0, options%force)
        raw%threads = options%threads
    end function gamma_options_in_c

end module bitdose_doses
