!> The files around the engine, and a clinic's work with them: doses, plan checks, commissioning and plots.
module bitdose_clinic
    use bitdose_clinic_raw, only: BITDOSE_UNIT_UNKNOWN, BITDOSE_UNIT_GRAY, BITDOSE_UNIT_GRAY_PER_HISTORY, &
        BITDOSE_UNIT_RELATIVE, BITDOSE_PLOT_SLICE, BITDOSE_PLOT_DEPTH_DOSE, BITDOSE_PLOT_PROFILE, BITDOSE_AXIS_USUAL, &
        BITDOSE_AXIS_X, BITDOSE_AXIS_Y, BITDOSE_AXIS_Z, BITDOSE_QA_NOT_COMPARED, BITDOSE_QA_PASS, BITDOSE_QA_FAIL
    use bitdose_commissioning
    use bitdose_conversion
    use bitdose_doses
    use bitdose_job_files
    use bitdose_plan_checks
    use bitdose_plots
    implicit none
    public
end module bitdose_clinic
