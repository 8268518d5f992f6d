! Written from the C headers by bindings/generator/generate.py. Do not edit.
module bitdose_clinic_raw
    use, intrinsic :: iso_c_binding
    use bitdose_raw
    implicit none
    public

    integer(c_int32_t), parameter :: BITDOSE_UNIT_UNKNOWN = 0
    integer(c_int32_t), parameter :: BITDOSE_UNIT_GRAY = 1
    integer(c_int32_t), parameter :: BITDOSE_UNIT_GRAY_PER_HISTORY = 2
    integer(c_int32_t), parameter :: BITDOSE_UNIT_RELATIVE = 3
    integer(c_int32_t), parameter :: BITDOSE_COUNTERCLOCKWISE = -1
    integer(c_int32_t), parameter :: BITDOSE_SHORTER_WAY = 0
    integer(c_int32_t), parameter :: BITDOSE_CLOCKWISE = 1
    integer(c_int32_t), parameter :: BITDOSE_NO_WEDGE = 0
    integer(c_int32_t), parameter :: BITDOSE_PHYSICAL_WEDGE = 1
    integer(c_int32_t), parameter :: BITDOSE_MOTORISED_WEDGE = 2
    integer(c_int32_t), parameter :: BITDOSE_DYNAMIC_WEDGE = 3
    integer(c_int32_t), parameter :: BITDOSE_BLOCK_APERTURE = 1
    integer(c_int32_t), parameter :: BITDOSE_BLOCK_PARALLEL = 2
    integer(c_int32_t), parameter :: BITDOSE_LEVEL_NONE = 0
    integer(c_int32_t), parameter :: BITDOSE_LEVEL_WITHIN_TOLERANCE = 1
    integer(c_int32_t), parameter :: BITDOSE_LEVEL_OUT_OF_TOLERANCE = 2
    integer(c_int32_t), parameter :: BITDOSE_LEVEL_ACTION = 3
    integer(c_int32_t), parameter :: BITDOSE_QA_NOT_COMPARED = 0
    integer(c_int32_t), parameter :: BITDOSE_QA_PASS = 1
    integer(c_int32_t), parameter :: BITDOSE_QA_FAIL = 2
    integer(c_int32_t), parameter :: BITDOSE_LOG_NONE = 0
    integer(c_int32_t), parameter :: BITDOSE_LOG_TRAJECTORY = 1
    integer(c_int32_t), parameter :: BITDOSE_LOG_DYNALOG = 2
    integer(c_int32_t), parameter :: BITDOSE_LOG_TRF = 3
    integer(c_int32_t), parameter :: BITDOSE_LOG_TREATMENT_RECORD = 4
    integer(c_int32_t), parameter :: BITDOSE_LOG_COMPANION = 5
    integer(c_int32_t), parameter :: BITDOSE_PLOT_SLICE = 0
    integer(c_int32_t), parameter :: BITDOSE_PLOT_DEPTH_DOSE = 1
    integer(c_int32_t), parameter :: BITDOSE_PLOT_PROFILE = 2
    integer(c_int32_t), parameter :: BITDOSE_AXIS_USUAL = 0
    integer(c_int32_t), parameter :: BITDOSE_AXIS_X = 1
    integer(c_int32_t), parameter :: BITDOSE_AXIS_Y = 2
    integer(c_int32_t), parameter :: BITDOSE_AXIS_Z = 3

    type, bind(c) :: raw_dose_grid
        integer(c_int64_t) :: size
        integer(c_int64_t) :: voxels(3)
        real(c_double) :: corner_mm(3)
        real(c_double) :: voxel_mm(3)
        type(c_ptr) :: x_edges_mm
        type(c_ptr) :: y_edges_mm
        type(c_ptr) :: z_edges_mm
        type(c_ptr) :: values
        type(c_ptr) :: sigmas
        type(c_ptr) :: frame_of_reference
        integer(c_int32_t) :: unit
        integer(c_int32_t) :: reserved
    end type raw_dose_grid

    type, bind(c) :: raw_gamma_options
        integer(c_int64_t) :: size
        real(c_double) :: dose_percent
        real(c_double) :: distance_mm
        real(c_double) :: threshold_percent
        real(c_double) :: normalisation
        real(c_double) :: max_gamma
        type(c_ptr) :: mask
        integer(c_int32_t) :: local
        integer(c_int32_t) :: force
        integer(c_int32_t) :: threads
        integer(c_int32_t) :: reserved
    end type raw_gamma_options

    type, bind(c) :: raw_comparison
        integer(c_int64_t) :: size
        integer(c_int64_t) :: points
        integer(c_int64_t) :: passed
        integer(c_int64_t) :: points_outside
        real(c_double) :: pass_percent
        real(c_double) :: mean_gamma
        real(c_double) :: max_gamma
        real(c_double) :: normalisation
        real(c_double) :: mean_difference_percent
        real(c_double) :: rms_difference_percent
        real(c_double) :: largest_difference_percent
        real(c_double) :: largest_difference_at_mm(3)
        real(c_double) :: high_dose_difference_percent
        character(kind=c_char) :: warnings(1024)
    end type raw_comparison

    type, bind(c) :: raw_image
        integer(c_int64_t) :: size
        integer(c_int64_t) :: voxels(3)
        real(c_double) :: origin_mm(3)
        real(c_double) :: voxel_mm(3)
        real(c_double) :: directions(9)
        type(c_ptr) :: slice_origins_mm
        type(c_ptr) :: values
    end type raw_image

    type, bind(c) :: raw_plan_info
        integer(c_int64_t) :: size
        type(c_ptr) :: label
        type(c_ptr) :: uid
        type(c_ptr) :: patient_id
        type(c_ptr) :: patient_name
        type(c_ptr) :: frame_of_reference
        type(c_ptr) :: institution
        type(c_ptr) :: planning_system
        type(c_ptr) :: date
        type(c_ptr) :: approval
        real(c_double) :: prescription_gy
        integer(c_int32_t) :: fractions
        integer(c_int32_t) :: beam_count
        type(c_ptr) :: files_hash
    end type raw_plan_info

    type, bind(c) :: raw_plan_beam
        integer(c_int64_t) :: size
        integer(c_int32_t) :: number
        integer(c_int32_t) :: particle
        type(c_ptr) :: name
        type(c_ptr) :: machine_name
        type(c_ptr) :: delivery_type
        type(c_ptr) :: patient_position
        type(c_ptr) :: not_modelled
        real(c_double) :: energy
        integer(c_int32_t) :: is_filter_free
        integer(c_int32_t) :: gantry_direction
        real(c_double) :: monitor_units
        real(c_double) :: source_axis_mm
        integer(c_int64_t) :: point_count
        type(c_ptr) :: meterset_weights
        type(c_ptr) :: isocentre_mm
        type(c_ptr) :: gantry_deg
        type(c_ptr) :: collimator_deg
        type(c_ptr) :: couch_deg
        type(c_ptr) :: jaws_mm
        type(c_ptr) :: leaves_mm
        type(c_ptr) :: ssd_mm
        integer(c_int64_t) :: leaves_per_point
        integer(c_int64_t) :: pair_counts(2)
        type(c_ptr) :: leaf_boundaries_mm
        type(c_ptr) :: applicator
        real(c_double) :: applicator_mm(2)
        integer(c_int64_t) :: cutout_point_count
        type(c_ptr) :: cutout_mm
        integer(c_int64_t) :: bolus_count
        type(c_ptr) :: bolus_numbers
        real(c_double) :: dose_gy
        type(c_ptr) :: dose_point_mm
        integer(c_int64_t) :: fractions
        integer(c_int32_t) :: wedge_type
        type(c_ptr) :: wedge_name
        real(c_double) :: wedge_angle_deg
        real(c_double) :: wedge_orientation_deg
        real(c_double) :: wedge_tray_mm
        type(c_ptr) :: wedge_positions
        type(c_ptr) :: fluence_mode
        type(c_ptr) :: pitch_deg
        type(c_ptr) :: roll_deg
        real(c_double) :: cone_mm
        integer(c_int32_t) :: leaves_travel_along_y
        integer(c_int32_t) :: blocks_hang_below
        real(c_double) :: block_tray_mm
        real(c_double) :: tray_factor
        type(c_ptr) :: block_material
        integer(c_int64_t) :: block_count
        type(c_ptr) :: block_corner_counts
        type(c_ptr) :: block_flags
        type(c_ptr) :: block_transmissions
        type(c_ptr) :: block_thicknesses_mm
        type(c_ptr) :: block_corners_mm
    end type raw_plan_beam

    type, bind(c) :: raw_qa_summary
        integer(c_int64_t) :: size
        integer(c_int64_t) :: histories
        real(c_double) :: uncertainty_percent
        real(c_double) :: elapsed_s
        integer(c_int32_t) :: verdict
        integer(c_int32_t) :: fractions
        integer(c_int32_t) :: check_count
        integer(c_int32_t) :: structure_count
        integer(c_int32_t) :: level
        integer(c_int32_t) :: beam_count
        integer(c_int32_t) :: has_planned_dose
        integer(c_int32_t) :: reserved
    end type raw_qa_summary

    type, bind(c) :: raw_qa_check
        integer(c_int64_t) :: size
        type(c_ptr) :: name
        real(c_double) :: value_percent
        real(c_double) :: limit_percent
        integer(c_int32_t) :: is_gamma
        integer(c_int32_t) :: passes
        type(c_ptr) :: kind
        type(c_ptr) :: unit
        real(c_double) :: value
        real(c_double) :: tolerance
        real(c_double) :: action_limit
        real(c_double) :: sigma
        integer(c_int32_t) :: bound
        integer(c_int32_t) :: level
    end type raw_qa_check

    type, bind(c) :: raw_qa_beam
        integer(c_int64_t) :: size
        type(c_ptr) :: name
        real(c_double) :: fitted_weight
        real(c_double) :: fitted_sigma
        integer(c_int32_t) :: number
        integer(c_int32_t) :: is_fitted
    end type raw_qa_beam

    type, bind(c) :: raw_qa_dvh
        integer(c_int64_t) :: size
        type(c_ptr) :: name
        type(c_ptr) :: kind
        real(c_double) :: volume_cm3
        real(c_double) :: covered_percent
        real(c_double) :: mean_gy
        real(c_double) :: min_gy
        real(c_double) :: max_gy
        real(c_double) :: d98_gy
        real(c_double) :: d95_gy
        real(c_double) :: d50_gy
        real(c_double) :: d2_gy
        real(c_double) :: bin_gy
        integer(c_int64_t) :: bin_count
        type(c_ptr) :: volume_percent
    end type raw_qa_dvh

    type, bind(c) :: raw_patient_info
        integer(c_int64_t) :: size
        type(c_ptr) :: patient_position
        type(c_ptr) :: patient_id
        type(c_ptr) :: patient_name
        type(c_ptr) :: frame_of_reference
        integer(c_int32_t) :: has_densities
        integer(c_int32_t) :: structure_count
        type(c_ptr) :: files_hash
    end type raw_patient_info

    type, bind(c) :: raw_structure
        integer(c_int64_t) :: size
        type(c_ptr) :: name
        type(c_ptr) :: kind
        integer(c_int32_t) :: number
        integer(c_int8_t) :: colour(3)
        real(c_double) :: density_g_cm3
        real(c_double) :: relative_electron_density
        integer(c_int64_t) :: contour_count
        type(c_ptr) :: point_counts
        type(c_ptr) :: points_mm
        type(c_ptr) :: mask
        type(c_ptr) :: mask_image
        type(c_ptr) :: fault
    end type raw_structure

    type, bind(c) :: raw_case
        integer(c_int64_t) :: size
        type(c_ptr) :: patient
        type(c_ptr) :: plan
        type(c_ptr) :: machine
    end type raw_case

    type, bind(c) :: raw_commission_options
        integer(c_int64_t) :: size
        integer(c_int64_t) :: seed
        real(c_double) :: effort
        real(c_double) :: audit_share
        integer(c_int32_t) :: use_every_device
        integer(c_int32_t) :: threads
        type(c_funptr) :: log
        type(c_ptr) :: log_payload
        type(c_funptr) :: warn
    end type raw_commission_options

    type, bind(c) :: raw_convert_options
        integer(c_int64_t) :: size
        type(c_ptr) :: values
        type(c_ptr) :: template_path
        type(c_ptr) :: particle
        real(c_double) :: plane_mm
        integer(c_int32_t) :: bin_count
        integer(c_int32_t) :: has_plane
    end type raw_convert_options

    type, bind(c) :: raw_plot_options
        integer(c_int64_t) :: size
        integer(c_int32_t) :: kind
        integer(c_int32_t) :: axis
        real(c_double) :: point_mm(3)
        type(c_ptr) :: ct_folder
        integer(c_int32_t) :: relative
        integer(c_int32_t) :: reserved
    end type raw_plot_options

    type, bind(c) :: raw_qa_outcome
        integer(c_int64_t) :: size
        type(c_ptr) :: name
        type(c_ptr) :: reason
        integer(c_int32_t) :: status
        integer(c_int32_t) :: verdict
    end type raw_qa_outcome

    interface
        function raw_canceller_create(canceller, error) bind(c, name="bitdose_canceller_create")
            import
            implicit none
            type(c_ptr), intent(out) :: canceller
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_canceller_create
        end function raw_canceller_create
        subroutine raw_canceller_free(canceller) bind(c, name="bitdose_canceller_free")
            import
            implicit none
            type(c_ptr), value :: canceller
        end subroutine raw_canceller_free
        subroutine raw_canceller_watch(canceller) bind(c, name="bitdose_canceller_watch")
            import
            implicit none
            type(c_ptr), value :: canceller
        end subroutine raw_canceller_watch
        subroutine raw_canceller_cancel(canceller) bind(c, name="bitdose_canceller_cancel")
            import
            implicit none
            type(c_ptr), value :: canceller
        end subroutine raw_canceller_cancel
        subroutine raw_limit_grid_memory(host_memory_mib) bind(c, name="bitdose_limit_grid_memory")
            import
            implicit none
            integer(c_int64_t), value :: host_memory_mib
        end subroutine raw_limit_grid_memory
        function raw_job_file_read(file, path, error) bind(c, name="bitdose_job_file_read")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_read
        end function raw_job_file_read
        function raw_job_file_copy(copy, file, error) bind(c, name="bitdose_job_file_copy")
            import
            implicit none
            type(c_ptr), intent(out) :: copy
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_copy
        end function raw_job_file_copy
        subroutine raw_job_file_free(file) bind(c, name="bitdose_job_file_free")
            import
            implicit none
            type(c_ptr), value :: file
        end subroutine raw_job_file_free
        function raw_job_file_set(file, key, value, error) bind(c, name="bitdose_job_file_set")
            import
            implicit none
            type(c_ptr), value :: file
            character(kind=c_char), intent(in) :: key(*)
            character(kind=c_char), intent(in) :: value(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_set
        end function raw_job_file_set
        function raw_job_file_job(file) bind(c, name="bitdose_job_file_job")
            import
            implicit none
            type(c_ptr), value :: file
            type(c_ptr) :: raw_job_file_job
        end function raw_job_file_job
        function raw_job_file_run(result, file, engine, options, error) bind(c, name="bitdose_job_file_run")
            import
            implicit none
            type(c_ptr), intent(out) :: result
            type(c_ptr), value :: file
            type(c_ptr), value :: engine
            type(raw_run_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_run
        end function raw_job_file_run
        function raw_job_file_run_options(options, file, error) bind(c, name="bitdose_job_file_run_options")
            import
            implicit none
            type(raw_run_options), intent(inout) :: options
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_run_options
        end function raw_job_file_run_options
        function raw_job_file_grid(grid, file, error) bind(c, name="bitdose_job_file_grid")
            import
            implicit none
            type(raw_grid), intent(inout) :: grid
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_grid
        end function raw_job_file_grid
        function raw_job_file_material(material, file, index, error) bind(c, name="bitdose_job_file_material")
            import
            implicit none
            type(raw_material), intent(inout) :: material
            type(c_ptr), value :: file
            integer(c_int32_t), value :: index
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_material
        end function raw_job_file_material
        function raw_job_file_scoring_grid(grid, file, error) bind(c, name="bitdose_job_file_scoring_grid")
            import
            implicit none
            type(raw_grid), intent(inout) :: grid
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_scoring_grid
        end function raw_job_file_scoring_grid
        function raw_job_file_channel_name(file, index) bind(c, name="bitdose_job_file_channel_name")
            import
            implicit none
            type(c_ptr), value :: file
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_job_file_channel_name
        end function raw_job_file_channel_name
        function raw_job_file_dose_unit(file) bind(c, name="bitdose_job_file_dose_unit")
            import
            implicit none
            type(c_ptr), value :: file
            type(c_ptr) :: raw_job_file_dose_unit
        end function raw_job_file_dose_unit
        function raw_job_file_note(file, index) bind(c, name="bitdose_job_file_note")
            import
            implicit none
            type(c_ptr), value :: file
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_job_file_note
        end function raw_job_file_note
        function raw_machine_read(machine, name_or_path, error) bind(c, name="bitdose_machine_read")
            import
            implicit none
            type(c_ptr), intent(out) :: machine
            character(kind=c_char), intent(in) :: name_or_path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_machine_read
        end function raw_machine_read
        function raw_machine_parse(machine, text, error) bind(c, name="bitdose_machine_parse")
            import
            implicit none
            type(c_ptr), intent(out) :: machine
            character(kind=c_char), intent(in) :: text(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_machine_parse
        end function raw_machine_parse
        subroutine raw_machine_free(machine) bind(c, name="bitdose_machine_free")
            import
            implicit none
            type(c_ptr), value :: machine
        end subroutine raw_machine_free
        function raw_machine_text(machine) bind(c, name="bitdose_machine_text")
            import
            implicit none
            type(c_ptr), value :: machine
            type(c_ptr) :: raw_machine_text
        end function raw_machine_text
        function raw_generic_machine(index) bind(c, name="bitdose_generic_machine")
            import
            implicit none
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_generic_machine
        end function raw_generic_machine
        function raw_machine_write(path, machine, error) bind(c, name="bitdose_machine_write")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            character(kind=c_char), intent(in) :: machine(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_machine_write
        end function raw_machine_write
        subroutine raw_dose_grid_init(grid, size) bind(c, name="bitdose_dose_grid_init")
            import
            implicit none
            type(raw_dose_grid), intent(inout) :: grid
            integer(c_int64_t), value :: size
        end subroutine raw_dose_grid_init
        function raw_dose_read(dose, path, error) bind(c, name="bitdose_dose_read")
            import
            implicit none
            type(c_ptr), intent(out) :: dose
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_read
        end function raw_dose_read
        function raw_dose_create(dose, grid, error) bind(c, name="bitdose_dose_create")
            import
            implicit none
            type(c_ptr), intent(out) :: dose
            type(raw_dose_grid), intent(in) :: grid
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_create
        end function raw_dose_create
        function raw_dose_of_result(dose, result, error) bind(c, name="bitdose_dose_of_result")
            import
            implicit none
            type(c_ptr), intent(out) :: dose
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_of_result
        end function raw_dose_of_result
        subroutine raw_dose_free(dose) bind(c, name="bitdose_dose_free")
            import
            implicit none
            type(c_ptr), value :: dose
        end subroutine raw_dose_free
        function raw_dose_describe(grid, dose, error) bind(c, name="bitdose_dose_describe")
            import
            implicit none
            type(raw_dose_grid), intent(inout) :: grid
            type(c_ptr), value :: dose
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_describe
        end function raw_dose_describe
        function raw_dose_save(path, dose, template_path, bits, error) bind(c, name="bitdose_dose_save")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: dose
            type(c_ptr), value :: template_path
            integer(c_int32_t), value :: bits
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_save
        end function raw_dose_save
        subroutine raw_gamma_options_init(options, size) bind(c, name="bitdose_gamma_options_init")
            import
            implicit none
            type(raw_gamma_options), intent(inout) :: options
            integer(c_int64_t), value :: size
        end subroutine raw_gamma_options_init
        subroutine raw_comparison_init(comparison, size) bind(c, name="bitdose_comparison_init")
            import
            implicit none
            type(raw_comparison), intent(inout) :: comparison
            integer(c_int64_t), value :: size
        end subroutine raw_comparison_init
        function raw_dose_compare(comparison, gamma, reference, evaluated, options, error) bind(c, &
                name="bitdose_dose_compare")
            import
            implicit none
            type(raw_comparison), intent(inout) :: comparison
            type(c_ptr), intent(out) :: gamma
            type(c_ptr), value :: reference
            type(c_ptr), value :: evaluated
            type(raw_gamma_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_compare
        end function raw_dose_compare
        subroutine raw_image_init(image, size) bind(c, name="bitdose_image_init")
            import
            implicit none
            type(raw_image), intent(inout) :: image
            integer(c_int64_t), value :: size
        end subroutine raw_image_init
        function raw_dose_of_image(dose, image, unit, error) bind(c, name="bitdose_dose_of_image")
            import
            implicit none
            type(c_ptr), intent(out) :: dose
            type(raw_image), intent(in) :: image
            integer(c_int32_t), value :: unit
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_of_image
        end function raw_dose_of_image
        subroutine raw_plan_info_init(info, size) bind(c, name="bitdose_plan_info_init")
            import
            implicit none
            type(raw_plan_info), intent(inout) :: info
            integer(c_int64_t), value :: size
        end subroutine raw_plan_info_init
        function raw_plan_read(plan, path, choice, error) bind(c, name="bitdose_plan_read")
            import
            implicit none
            type(c_ptr), intent(out) :: plan
            character(kind=c_char), intent(in) :: path(*)
            character(kind=c_char), intent(in) :: choice(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_read
        end function raw_plan_read
        function raw_plan_create(plan, info, error) bind(c, name="bitdose_plan_create")
            import
            implicit none
            type(c_ptr), intent(out) :: plan
            type(raw_plan_info), intent(in) :: info
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_create
        end function raw_plan_create
        function raw_plan_copy(copy, plan, error) bind(c, name="bitdose_plan_copy")
            import
            implicit none
            type(c_ptr), intent(out) :: copy
            type(c_ptr), value :: plan
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_copy
        end function raw_plan_copy
        subroutine raw_plan_free(plan) bind(c, name="bitdose_plan_free")
            import
            implicit none
            type(c_ptr), value :: plan
        end subroutine raw_plan_free
        function raw_plan_describe(info, plan, error) bind(c, name="bitdose_plan_describe")
            import
            implicit none
            type(raw_plan_info), intent(inout) :: info
            type(c_ptr), value :: plan
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_describe
        end function raw_plan_describe
        subroutine raw_plan_beam_init(beam, size) bind(c, name="bitdose_plan_beam_init")
            import
            implicit none
            type(raw_plan_beam), intent(inout) :: beam
            integer(c_int64_t), value :: size
        end subroutine raw_plan_beam_init
        function raw_plan_set_beam(plan, beam, error) bind(c, name="bitdose_plan_set_beam")
            import
            implicit none
            type(c_ptr), value :: plan
            type(raw_plan_beam), intent(in) :: beam
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_set_beam
        end function raw_plan_set_beam
        function raw_plan_remove_beam(plan, number, error) bind(c, name="bitdose_plan_remove_beam")
            import
            implicit none
            type(c_ptr), value :: plan
            integer(c_int32_t), value :: number
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_remove_beam
        end function raw_plan_remove_beam
        function raw_plan_get_beam(beam, plan, index, error) bind(c, name="bitdose_plan_get_beam")
            import
            implicit none
            type(raw_plan_beam), intent(inout) :: beam
            type(c_ptr), value :: plan
            integer(c_int32_t), value :: index
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_get_beam
        end function raw_plan_get_beam
        function raw_plan_set_dose(plan, dose, beam_number, is_one_fraction, error) bind(c, &
                name="bitdose_plan_set_dose")
            import
            implicit none
            type(c_ptr), value :: plan
            type(c_ptr), value :: dose
            integer(c_int32_t), value :: beam_number
            integer(c_int32_t), value :: is_one_fraction
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_set_dose
        end function raw_plan_set_dose
        function raw_plan_dose(dose, plan, error) bind(c, name="bitdose_plan_dose")
            import
            implicit none
            type(c_ptr), intent(out) :: dose
            type(c_ptr), value :: plan
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plan_dose
        end function raw_plan_dose
        function raw_qa_create(qa, error) bind(c, name="bitdose_qa_create")
            import
            implicit none
            type(c_ptr), intent(out) :: qa
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_create
        end function raw_qa_create
        subroutine raw_qa_free(qa) bind(c, name="bitdose_qa_free")
            import
            implicit none
            type(c_ptr), value :: qa
        end subroutine raw_qa_free
        function raw_qa_set(qa, key, value, error) bind(c, name="bitdose_qa_set")
            import
            implicit none
            type(c_ptr), value :: qa
            character(kind=c_char), intent(in) :: key(*)
            character(kind=c_char), intent(in) :: value(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_set
        end function raw_qa_set
        function raw_qa_read(qa, folder, machine, out_folder, error) bind(c, name="bitdose_qa_read")
            import
            implicit none
            type(c_ptr), value :: qa
            character(kind=c_char), intent(in) :: folder(*)
            character(kind=c_char), intent(in) :: machine(*)
            character(kind=c_char), intent(in) :: out_folder(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_read
        end function raw_qa_read
        function raw_qa_run(qa, engine, options, error) bind(c, name="bitdose_qa_run")
            import
            implicit none
            type(c_ptr), value :: qa
            type(c_ptr), value :: engine
            type(raw_run_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_run
        end function raw_qa_run
        subroutine raw_qa_cancel(qa) bind(c, name="bitdose_qa_cancel")
            import
            implicit none
            type(c_ptr), value :: qa
        end subroutine raw_qa_cancel
        function raw_qa_warning(qa, index) bind(c, name="bitdose_qa_warning")
            import
            implicit none
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_qa_warning
        end function raw_qa_warning
        function raw_qa_reason(qa, index) bind(c, name="bitdose_qa_reason")
            import
            implicit none
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_qa_reason
        end function raw_qa_reason
        function raw_qa_diagnosis(qa, index) bind(c, name="bitdose_qa_diagnosis")
            import
            implicit none
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_qa_diagnosis
        end function raw_qa_diagnosis
        function raw_qa_not_checked(qa, index) bind(c, name="bitdose_qa_not_checked")
            import
            implicit none
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_qa_not_checked
        end function raw_qa_not_checked
        function raw_qa_undelivered_beam(qa, index) bind(c, name="bitdose_qa_undelivered_beam")
            import
            implicit none
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(c_ptr) :: raw_qa_undelivered_beam
        end function raw_qa_undelivered_beam
        subroutine raw_qa_summary_init(summary, size) bind(c, name="bitdose_qa_summary_init")
            import
            implicit none
            type(raw_qa_summary), intent(inout) :: summary
            integer(c_int64_t), value :: size
        end subroutine raw_qa_summary_init
        function raw_qa_get_summary(summary, qa, error) bind(c, name="bitdose_qa_get_summary")
            import
            implicit none
            type(raw_qa_summary), intent(inout) :: summary
            type(c_ptr), value :: qa
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_get_summary
        end function raw_qa_get_summary
        subroutine raw_qa_check_init(check, size) bind(c, name="bitdose_qa_check_init")
            import
            implicit none
            type(raw_qa_check), intent(inout) :: check
            integer(c_int64_t), value :: size
        end subroutine raw_qa_check_init
        function raw_qa_get_check(check, qa, index, error) bind(c, name="bitdose_qa_get_check")
            import
            implicit none
            type(raw_qa_check), intent(inout) :: check
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_get_check
        end function raw_qa_get_check
        subroutine raw_qa_beam_init(beam, size) bind(c, name="bitdose_qa_beam_init")
            import
            implicit none
            type(raw_qa_beam), intent(inout) :: beam
            integer(c_int64_t), value :: size
        end subroutine raw_qa_beam_init
        function raw_qa_get_beam(beam, qa, index, error) bind(c, name="bitdose_qa_get_beam")
            import
            implicit none
            type(raw_qa_beam), intent(inout) :: beam
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_get_beam
        end function raw_qa_get_beam
        subroutine raw_qa_dvh_init(dvh, size) bind(c, name="bitdose_qa_dvh_init")
            import
            implicit none
            type(raw_qa_dvh), intent(inout) :: dvh
            integer(c_int64_t), value :: size
        end subroutine raw_qa_dvh_init
        function raw_qa_get_dvh(dvh, qa, index, planned, error) bind(c, name="bitdose_qa_get_dvh")
            import
            implicit none
            type(raw_qa_dvh), intent(inout) :: dvh
            type(c_ptr), value :: qa
            integer(c_int32_t), value :: index
            integer(c_int32_t), value :: planned
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_get_dvh
        end function raw_qa_get_dvh
        subroutine raw_patient_info_init(info, size) bind(c, name="bitdose_patient_info_init")
            import
            implicit none
            type(raw_patient_info), intent(inout) :: info
            integer(c_int64_t), value :: size
        end subroutine raw_patient_info_init
        function raw_patient_read(patient, folder, plan, error) bind(c, name="bitdose_patient_read")
            import
            implicit none
            type(c_ptr), intent(out) :: patient
            character(kind=c_char), intent(in) :: folder(*)
            type(c_ptr), value :: plan
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_read
        end function raw_patient_read
        function raw_patient_create(patient, image, info, error) bind(c, name="bitdose_patient_create")
            import
            implicit none
            type(c_ptr), intent(out) :: patient
            type(raw_image), intent(in) :: image
            type(raw_patient_info), intent(in) :: info
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_create
        end function raw_patient_create
        function raw_patient_copy(copy, patient, error) bind(c, name="bitdose_patient_copy")
            import
            implicit none
            type(c_ptr), intent(out) :: copy
            type(c_ptr), value :: patient
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_copy
        end function raw_patient_copy
        subroutine raw_patient_free(patient) bind(c, name="bitdose_patient_free")
            import
            implicit none
            type(c_ptr), value :: patient
        end subroutine raw_patient_free
        function raw_patient_describe(info, patient, error) bind(c, name="bitdose_patient_describe")
            import
            implicit none
            type(raw_patient_info), intent(inout) :: info
            type(c_ptr), value :: patient
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_describe
        end function raw_patient_describe
        function raw_patient_grid(grid, patient, error) bind(c, name="bitdose_patient_grid")
            import
            implicit none
            type(raw_grid), intent(inout) :: grid
            type(c_ptr), value :: patient
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_grid
        end function raw_patient_grid
        function raw_patient_values(values, capacity, patient, error) bind(c, name="bitdose_patient_values")
            import
            implicit none
            real(c_float), intent(inout) :: values(*)
            integer(c_int64_t), value :: capacity
            type(c_ptr), value :: patient
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_values
        end function raw_patient_values
        function raw_patient_set_values(patient, values, voxel_count, error) bind(c, &
                name="bitdose_patient_set_values")
            import
            implicit none
            type(c_ptr), value :: patient
            real(c_float), intent(in) :: values(*)
            integer(c_int64_t), value :: voxel_count
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_set_values
        end function raw_patient_set_values
        subroutine raw_structure_init(structure, size) bind(c, name="bitdose_structure_init")
            import
            implicit none
            type(raw_structure), intent(inout) :: structure
            integer(c_int64_t), value :: size
        end subroutine raw_structure_init
        function raw_patient_set_structure(patient, structure, error) bind(c, name="bitdose_patient_set_structure")
            import
            implicit none
            type(c_ptr), value :: patient
            type(raw_structure), intent(in) :: structure
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_set_structure
        end function raw_patient_set_structure
        function raw_patient_remove_structure(patient, name, error) bind(c, name="bitdose_patient_remove_structure")
            import
            implicit none
            type(c_ptr), value :: patient
            character(kind=c_char), intent(in) :: name(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_remove_structure
        end function raw_patient_remove_structure
        function raw_patient_structure(structure, patient, index, error) bind(c, name="bitdose_patient_structure")
            import
            implicit none
            type(raw_structure), intent(inout) :: structure
            type(c_ptr), value :: patient
            integer(c_int32_t), value :: index
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_structure
        end function raw_patient_structure
        function raw_patient_mask(shares, capacity, patient, name, grid, error) bind(c, name="bitdose_patient_mask")
            import
            implicit none
            real(c_float), intent(inout) :: shares(*)
            integer(c_int64_t), value :: capacity
            type(c_ptr), value :: patient
            character(kind=c_char), intent(in) :: name(*)
            type(raw_grid), intent(in) :: grid
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_mask
        end function raw_patient_mask
        function raw_patient_dvh(dvh, volume_percent, capacity, patient, name, dose, error) bind(c, &
                name="bitdose_patient_dvh")
            import
            implicit none
            type(raw_qa_dvh), intent(inout) :: dvh
            real(c_double), intent(inout) :: volume_percent(*)
            integer(c_int64_t), value :: capacity
            type(c_ptr), value :: patient
            character(kind=c_char), intent(in) :: name(*)
            type(c_ptr), value :: dose
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_patient_dvh
        end function raw_patient_dvh
        subroutine raw_case_init(subject, size) bind(c, name="bitdose_case_init")
            import
            implicit none
            type(raw_case), intent(inout) :: subject
            integer(c_int64_t), value :: size
        end subroutine raw_case_init
        function raw_job_file_parse(file, text, folder, subject, error) bind(c, name="bitdose_job_file_parse")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            character(kind=c_char), intent(in) :: text(*)
            character(kind=c_char), intent(in) :: folder(*)
            type(raw_case), intent(in) :: subject
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_job_file_parse
        end function raw_job_file_parse
        function raw_qa_take(qa, subject, out_folder, error) bind(c, name="bitdose_qa_take")
            import
            implicit none
            type(c_ptr), value :: qa
            type(raw_case), intent(in) :: subject
            character(kind=c_char), intent(in) :: out_folder(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_take
        end function raw_qa_take
        function raw_qa_dose(dose, qa, error) bind(c, name="bitdose_qa_dose")
            import
            implicit none
            type(c_ptr), intent(out) :: dose
            type(c_ptr), value :: qa
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_dose
        end function raw_qa_dose
        function raw_checkpoint_file_open(checkpoint, path, error) bind(c, name="bitdose_checkpoint_file_open")
            import
            implicit none
            type(c_ptr), intent(out) :: checkpoint
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_open
        end function raw_checkpoint_file_open
        subroutine raw_checkpoint_file_free(checkpoint) bind(c, name="bitdose_checkpoint_file_free")
            import
            implicit none
            type(c_ptr), value :: checkpoint
        end subroutine raw_checkpoint_file_free
        function raw_checkpoint_file_attach(options, checkpoint, error) bind(c, name="bitdose_checkpoint_file_attach")
            import
            implicit none
            type(raw_run_options), intent(inout) :: options
            type(c_ptr), value :: checkpoint
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_attach
        end function raw_checkpoint_file_attach
        function raw_checkpoint_file_status(checkpoint, error) bind(c, name="bitdose_checkpoint_file_status")
            import
            implicit none
            type(c_ptr), value :: checkpoint
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_status
        end function raw_checkpoint_file_status
        function raw_checkpoint_file_remove(checkpoint, error) bind(c, name="bitdose_checkpoint_file_remove")
            import
            implicit none
            type(c_ptr), value :: checkpoint
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_checkpoint_file_remove
        end function raw_checkpoint_file_remove
        subroutine raw_commission_options_init(options, size) bind(c, name="bitdose_commission_options_init")
            import
            implicit none
            type(raw_commission_options), intent(inout) :: options
            integer(c_int64_t), value :: size
        end subroutine raw_commission_options_init
        function raw_commission_check(machine_path, clinic_path, error) bind(c, name="bitdose_commission_check")
            import
            implicit none
            character(kind=c_char), intent(in) :: machine_path(*)
            character(kind=c_char), intent(in) :: clinic_path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_commission_check
        end function raw_commission_check
        function raw_commission(passes, machine_path, clinic_path, engine, options, error) bind(c, &
                name="bitdose_commission")
            import
            implicit none
            integer(c_int32_t), intent(inout) :: passes
            character(kind=c_char), intent(in) :: machine_path(*)
            character(kind=c_char), intent(in) :: clinic_path(*)
            type(c_ptr), value :: engine
            type(raw_commission_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_commission
        end function raw_commission
        subroutine raw_convert_options_init(options, size) bind(c, name="bitdose_convert_options_init")
            import
            implicit none
            type(raw_convert_options), intent(inout) :: options
            integer(c_int64_t), value :: size
        end subroutine raw_convert_options_init
        function raw_convert(notes, capacity, from_path, to_path, options, error) bind(c, name="bitdose_convert")
            import
            implicit none
            character(kind=c_char), intent(inout) :: notes(*)
            integer(c_int64_t), value :: capacity
            character(kind=c_char), intent(in) :: from_path(*)
            character(kind=c_char), intent(in) :: to_path(*)
            type(raw_convert_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_convert
        end function raw_convert
        function raw_file_facts_read(facts, path, error) bind(c, name="bitdose_file_facts_read")
            import
            implicit none
            type(c_ptr), intent(out) :: facts
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_file_facts_read
        end function raw_file_facts_read
        subroutine raw_file_facts_free(facts) bind(c, name="bitdose_file_facts_free")
            import
            implicit none
            type(c_ptr), value :: facts
        end subroutine raw_file_facts_free
        function raw_file_facts_text(facts) bind(c, name="bitdose_file_facts_text")
            import
            implicit none
            type(c_ptr), value :: facts
            type(c_ptr) :: raw_file_facts_text
        end function raw_file_facts_text
        function raw_log_format(format, path, error) bind(c, name="bitdose_log_format")
            import
            implicit none
            integer(c_int32_t), intent(inout) :: format(*)
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_log_format
        end function raw_log_format
        function raw_log_facts_read(facts, path, name, error) bind(c, name="bitdose_log_facts_read")
            import
            implicit none
            type(c_ptr), intent(out) :: facts
            character(kind=c_char), intent(in) :: path(*)
            character(kind=c_char), intent(in) :: name(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_log_facts_read
        end function raw_log_facts_read
        function raw_log_read(log, path, error) bind(c, name="bitdose_log_read")
            import
            implicit none
            type(c_ptr), intent(out) :: log
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_log_read
        end function raw_log_read
        subroutine raw_log_free(log) bind(c, name="bitdose_log_free")
            import
            implicit none
            type(c_ptr), value :: log
        end subroutine raw_log_free
        function raw_log_plan_uid(log) bind(c, name="bitdose_log_plan_uid")
            import
            implicit none
            type(c_ptr), value :: log
            type(c_ptr) :: raw_log_plan_uid
        end function raw_log_plan_uid
        function raw_log_gives_dose(log) bind(c, name="bitdose_log_gives_dose")
            import
            implicit none
            type(c_ptr), value :: log
            integer(c_int32_t) :: raw_log_gives_dose
        end function raw_log_gives_dose
        function raw_log_match(log, plan, error) bind(c, name="bitdose_log_match")
            import
            implicit none
            type(c_ptr), value :: log
            type(c_ptr), value :: plan
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_log_match
        end function raw_log_match
        function raw_dose_check_path(path, file, error) bind(c, name="bitdose_dose_check_path")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_check_path
        end function raw_dose_check_path
        function raw_dose_write(path, file, result, error) bind(c, name="bitdose_dose_write")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_dose_write
        end function raw_dose_write
        function raw_part_check_path(path, file, error) bind(c, name="bitdose_part_check_path")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_check_path
        end function raw_part_check_path
        function raw_part_write(path, file, result, error) bind(c, name="bitdose_part_write")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: file
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_write
        end function raw_part_write
        function raw_part_read_job(file, path, error) bind(c, name="bitdose_part_read_job")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_read_job
        end function raw_part_read_job
        function raw_part_add(merge, path, error) bind(c, name="bitdose_part_add")
            import
            implicit none
            type(c_ptr), value :: merge
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_part_add
        end function raw_part_add
        subroutine raw_plot_options_init(options, size) bind(c, name="bitdose_plot_options_init")
            import
            implicit none
            type(raw_plot_options), intent(inout) :: options
            integer(c_int64_t), value :: size
        end subroutine raw_plot_options_init
        function raw_plot_create(plot, options, error) bind(c, name="bitdose_plot_create")
            import
            implicit none
            type(c_ptr), intent(out) :: plot
            type(raw_plot_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plot_create
        end function raw_plot_create
        subroutine raw_plot_free(plot) bind(c, name="bitdose_plot_free")
            import
            implicit none
            type(c_ptr), value :: plot
        end subroutine raw_plot_free
        function raw_plot_add(plot, dose, label, error) bind(c, name="bitdose_plot_add")
            import
            implicit none
            type(c_ptr), value :: plot
            type(c_ptr), value :: dose
            character(kind=c_char), intent(in) :: label(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plot_add
        end function raw_plot_add
        function raw_plot_write(path, plot, error) bind(c, name="bitdose_plot_write")
            import
            implicit none
            character(kind=c_char), intent(in) :: path(*)
            type(c_ptr), value :: plot
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_plot_write
        end function raw_plot_write
        function raw_qa_list_read(list, settings, folder, out_folder, error) bind(c, name="bitdose_qa_list_read")
            import
            implicit none
            type(c_ptr), intent(out) :: list
            type(c_ptr), value :: settings
            character(kind=c_char), intent(in) :: folder(*)
            character(kind=c_char), intent(in) :: out_folder(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_list_read
        end function raw_qa_list_read
        subroutine raw_qa_list_free(list) bind(c, name="bitdose_qa_list_free")
            import
            implicit none
            type(c_ptr), value :: list
        end subroutine raw_qa_list_free
        function raw_qa_list_count(list) bind(c, name="bitdose_qa_list_count")
            import
            implicit none
            type(c_ptr), value :: list
            integer(c_int32_t) :: raw_qa_list_count
        end function raw_qa_list_count
        function raw_qa_list_is_of_many(list) bind(c, name="bitdose_qa_list_is_of_many")
            import
            implicit none
            type(c_ptr), value :: list
            integer(c_int32_t) :: raw_qa_list_is_of_many
        end function raw_qa_list_is_of_many
        subroutine raw_qa_outcome_init(outcome, size) bind(c, name="bitdose_qa_outcome_init")
            import
            implicit none
            type(raw_qa_outcome), intent(inout) :: outcome
            integer(c_int64_t), value :: size
        end subroutine raw_qa_outcome_init
        function raw_qa_list_run(outcome, list, index, engine, options, error) bind(c, name="bitdose_qa_list_run")
            import
            implicit none
            type(raw_qa_outcome), intent(inout) :: outcome
            type(c_ptr), value :: list
            integer(c_int32_t), value :: index
            type(c_ptr), value :: engine
            type(raw_run_options), intent(in) :: options
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_qa_list_run
        end function raw_qa_list_run
        function raw_record_read(record, path, error) bind(c, name="bitdose_record_read")
            import
            implicit none
            type(c_ptr), intent(out) :: record
            character(kind=c_char), intent(in) :: path(*)
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_read
        end function raw_record_read
        subroutine raw_record_free(record) bind(c, name="bitdose_record_free")
            import
            implicit none
            type(c_ptr), value :: record
        end subroutine raw_record_free
        function raw_record_job(file, record, error) bind(c, name="bitdose_record_job")
            import
            implicit none
            type(c_ptr), intent(out) :: file
            type(c_ptr), value :: record
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_job
        end function raw_record_job
        function raw_record_check(record, result, error) bind(c, name="bitdose_record_check")
            import
            implicit none
            type(c_ptr), value :: record
            type(c_ptr), value :: result
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_check
        end function raw_record_check
        function raw_record_is_replayable(is_replayable, record, error) bind(c, name="bitdose_record_is_replayable")
            import
            implicit none
            integer(c_int32_t), intent(inout) :: is_replayable(*)
            type(c_ptr), value :: record
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_is_replayable
        end function raw_record_is_replayable
        function raw_record_compare(finding, capacity, record, engine, audit_share, use_every_device, error) bind(c, &
                name="bitdose_record_compare")
            import
            implicit none
            character(kind=c_char), intent(inout) :: finding(*)
            integer(c_int64_t), value :: capacity
            type(c_ptr), value :: record
            type(c_ptr), value :: engine
            real(c_double), value :: audit_share
            integer(c_int32_t), value :: use_every_device
            type(raw_error), intent(inout) :: error
            integer(c_int32_t) :: raw_record_compare
        end function raw_record_compare
    end interface
end module bitdose_clinic_raw
