!> Monte Carlo radiation dose in voxels, equal to the bit on any mix of devices.
!>
!> Describe a bitdose_job, create a bitdose_engine, start a bitdose_run and read its bitdose_result. Units are
!> millimetres, MeV (kinetic), g/cm3, tesla, degrees and gray. Files are in the module bitdose_clinic.
module bitdose
    use bitdose_calls, only: bitdose_error
    use bitdose_engines
    use bitdose_handles, only: bitdose_checkpoint_listener, bitdose_checkpoint_procedure, bitdose_log_listener, &
        bitdose_log_procedure, bitdose_progress_listener, bitdose_progress_procedure
    use bitdose_jobs
    use bitdose_linac, only: bitdose_beamlets, bitdose_block, bitdose_cone, bitdose_delivery, bitdose_emitter, &
        bitdose_head, bitdose_leaves, bitdose_wedge
    use bitdose_phantom, only: bitdose_built_in_materials, bitdose_geometry, bitdose_grid, bitdose_material, &
        bitdose_material_named
    use bitdose_raw, only: bitdose_progress => raw_progress, bitdose_summary => raw_summary, &
        BITDOSE_OK, BITDOSE_BAD_INPUT, BITDOSE_FAILED, BITDOSE_NO_DEVICE, BITDOSE_OUT_OF_MEMORY, BITDOSE_CANCELLED, &
        BITDOSE_FROM_SPOT, BITDOSE_FROM_SCRAPER, BITDOSE_FROM_EDGE, BITDOSE_FROM_METAL, &
        BITDOSE_MISMATCH, BITDOSE_ELECTRON, BITDOSE_PHOTON, BITDOSE_POSITRON, BITDOSE_DOSE_TO_MEDIUM, &
        BITDOSE_DOSE_TO_WATER, BITDOSE_DEVICE_READY, BITDOSE_DEVICE_UNUSED, BITDOSE_DEVICE_REJECTED, &
        BITDOSE_DEVICE_MISSING, BITDOSE_BY_NOTHING, BITDOSE_BY_SOURCE, BITDOSE_BY_BEAM, BITDOSE_BY_CONTROL_POINT, &
        BITDOSE_BY_BEAMLET
    use bitdose_results
    use bitdose_runs
    use bitdose_scoring, only: bitdose_channels, bitdose_matrix
    use bitdose_sources, only: bitdose_beam, bitdose_emission, bitdose_particles, bitdose_volume
    use bitdose_streams, only: bitdose_stream
    implicit none
    public
end module bitdose
