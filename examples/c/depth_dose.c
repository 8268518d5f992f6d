/* The depth dose of 12 MeV electrons in water, with a slab of bone from 20 to 30 mm. */
#include <bitdose/bitdose.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 9, NY = 9, NZ = 35, LAYER = NX * NY, VOXELS = LAYER * NZ };

static bitdose_error error;

static void check(int32_t status) {
    if (status == BITDOSE_OK) return;
    fprintf(stderr, "bitdose: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static uint8_t add_material(bitdose_job* job, const char* name) {
    bitdose_material material;
    uint32_t number = 0;
    bitdose_material_init(&material, sizeof material);
    check(bitdose_material_named(&material, name, &error));
    check(bitdose_job_add_material(&number, job, &material, &error));
    return (uint8_t)number;
}

static void set_phantom(bitdose_job* job) {
    const uint8_t water = add_material(job, "water");
    const uint8_t bone = add_material(job, "cortical_bone");
    uint8_t materials[VOXELS];
    for (int i = 0; i < VOXELS; ++i) materials[i] = i / LAYER >= 10 && i / LAYER < 15 ? bone : water;

    bitdose_grid grid;
    bitdose_grid_init(&grid, sizeof grid);
    grid.voxels[0] = NX;
    grid.voxels[1] = NY;
    grid.voxels[2] = NZ;
    grid.voxel_mm[0] = grid.voxel_mm[1] = 20;
    grid.voxel_mm[2] = 2;
    grid.corner_mm[0] = grid.corner_mm[1] = -90;
    grid.materials = materials;
    check(bitdose_job_set_grid(job, &grid, &error));
}

static void add_beam(bitdose_job* job) {
    bitdose_emission emission;
    bitdose_emission_init(&emission, sizeof emission);
    emission.particle = BITDOSE_ELECTRON;
    emission.energy_mev = 12;

    bitdose_beam beam;
    bitdose_beam_init(&beam, sizeof beam);
    beam.field_mm[0] = beam.field_mm[1] = 100;
    beam.source_distance_mm = 1000;
    check(bitdose_job_add_beam(job, &emission, &beam, &error));
}

static void show_progress(const bitdose_progress* progress, void* stream) {
    fprintf(stream, "%llu histories\n", (unsigned long long)progress->histories_done);
}

static bitdose_result* compute(const bitdose_job* job) {
    bitdose_engine_options devices;
    bitdose_engine_options_init(&devices, sizeof devices);
    devices.devices = "cpu"; /* "all" adds the GPUs, and gives the same bits */

    bitdose_run_options options;
    bitdose_run_options_init(&options, sizeof options);
    options.histories = 100000;
    options.progress = show_progress;
    options.progress_payload = stderr;

    bitdose_engine* engine = NULL;
    bitdose_run* run = NULL;
    bitdose_result* result = NULL;
    check(bitdose_engine_create(&engine, &devices, &error));
    check(bitdose_run_start(&run, engine, job, &options, &error));
    check(bitdose_run_wait(&result, run, &error));
    bitdose_run_free(run);
    bitdose_engine_free(engine);
    return result;
}

int main(void) {
    bitdose_job* job = NULL;
    check(bitdose_job_create(&job, &error));
    set_phantom(job);
    add_beam(job);
    bitdose_result* result = compute(job);

    float dose_gy[VOXELS];
    bitdose_summary summary;
    bitdose_summary_init(&summary, sizeof summary);
    check(bitdose_result_dose(dose_gy, VOXELS, result, &error));
    check(bitdose_result_summary(&summary, result, &error));
    for (int z = 0; z < NZ; ++z) printf("%2d mm %.3e Gy\n", 2 * z + 1, dose_gy[NX / 2 + NX * (NY / 2 + NY * z)]);
    printf("dose hash %s\n", summary.dose_hash);

    bitdose_result_free(result);
    bitdose_job_free(job);
    return 0;
}
