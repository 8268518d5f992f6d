"""Plots the depth dose of 12 MeV electrons in water, with a slab of bone from 20 to 30 mm, into depth_dose.png."""

import sys

import bitdose
import matplotlib.pyplot as plt
import numpy as np

job = bitdose.Job()
materials = np.full((35, 9, 9), job.add_material("water"))  # [z, y, x]
materials[10:15] = job.add_material("cortical_bone")
job.set_grid(bitdose.Grid(voxels=(9, 9, 35), voxel_mm=(20, 20, 2), corner_mm=(-90, -90, 0), materials=materials))
job.add_beam(
    bitdose.Emission(particle=bitdose.Particle.ELECTRON, energy_mev=12),
    bitdose.Beam(field_mm=(100, 100), source_distance_mm=1000),
)

with bitdose.Engine("cpu") as engine:  # "all" adds the GPUs, and gives the same bits
    options = bitdose.RunOptions(histories=1e5)
    result = engine.run(job, options, progress=lambda now: print(now.histories_done, "histories", file=sys.stderr))

depth_mm = 2 * np.arange(35) + 1
dose_gy, sigma_gy = result.dose_gy()[:, 4, 4], result.sigma_gy()[:, 4, 4]
plt.errorbar(depth_mm, dose_gy, sigma_gy, marker=".")
plt.axvspan(20, 30, color="0.9", label="bone")
plt.xlabel("Depth (mm)")
plt.ylabel("Dose on the axis (Gy per history)")
plt.legend()
plt.savefig("depth_dose.png")

for depth, dose in zip(depth_mm, dose_gy, strict=True):
    print(f"{depth:2} mm {dose:.3e} Gy")
print("dose hash", result.summary.dose_hash)
