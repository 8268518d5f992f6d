using System.Collections.Generic;

namespace Bitdose
{
    /// <summary>A mixture of elements.</summary>
    public sealed unsafe class Material
    {
        public string Name { get; set; }
        /// <summary>Nominal: it fixes the density effect, whatever a voxel's density.</summary>
        public double DensityGCm3 { get; set; }
        /// <summary>0: from the elements.</summary>
        public double MeanExcitationEv { get; set; }
        public int[] AtomicNumbers { get; set; }
        public double[] MassFractions { get; set; }

        /// <summary>A built-in material, such as "water".</summary>
        public static Material Named(string name)
        {
            var raw = Native.Material.Initial();
            Native.MaterialNamed(ref raw, Native.Utf8(name, nameof(name)));
            return Read(raw);
        }

        public static IReadOnlyList<Material> BuiltIn() => Native.Listed(index =>
        {
            var raw = Native.Material.Initial();
            var error = new Native.Error();
            return Native.MaterialAt(ref raw, index, ref error) == Native.Ok ? Read(raw) : null;
        });

        internal static Material Read(Native.Material raw) => new Material
        {
            Name = Native.Text(raw.name),
            DensityGCm3 = raw.density_g_cm3,
            MeanExcitationEv = raw.mean_excitation_ev,
            AtomicNumbers = Native.Copy<int>(raw.atomic_numbers, raw.element_count),
            MassFractions = Native.Copy<double>(raw.mass_fractions, raw.element_count),
        };

        internal byte AddTo(Native.JobHandle job)
        {
            int count = Native.Required(AtomicNumbers, nameof(AtomicNumbers)).Length;
            var number = new uint[1];
            fixed (byte* name = Native.Utf8(Name, nameof(Name)))
            fixed (int* numbers = AtomicNumbers)
            fixed (double* fractions = Native.Sized(MassFractions, count, nameof(MassFractions)))
            {
                var raw = Native.Material.Initial();
                raw.name = name;
                raw.density_g_cm3 = DensityGCm3;
                raw.mean_excitation_ev = MeanExcitationEv;
                raw.element_count = (ulong)count;
                raw.atomic_numbers = numbers;
                raw.mass_fractions = fractions;
                Native.JobAddMaterial(number, job, ref raw);
            }
            return (byte)number[0];
        }
    }

    /// <summary>Voxels along the coordinate axes, in vacuum. Arrays run x fastest, then y, then z.</summary>
    public sealed unsafe class Grid
    {
        /// <summary>How many along x, y and z.</summary>
        public int[] Voxels { get; set; }
        public double[] VoxelMm { get; set; } = new double[3];
        /// <summary>The lowest x, y and z of the first voxel.</summary>
        public double[] CornerMm { get; set; } = new double[3];
        /// <summary>For uneven voxels: the rising faces, in place of that axis's VoxelMm and CornerMm.</summary>
        public double[] XEdgesMm { get; set; }
        public double[] YEdgesMm { get; set; }
        public double[] ZEdgesMm { get; set; }
        /// <summary>Each voxel's number from Job.AddMaterial. Null: all 0.</summary>
        public byte[] Materials { get; set; }
        /// <summary>Null: each material's own.</summary>
        public float[] DensitiesGCm3 { get; set; }

        internal static Grid Read(Native.Grid raw)
        {
            ulong count = raw.voxels[0] * raw.voxels[1] * raw.voxels[2];
            return new Grid
            {
                Voxels = Native.Counts(raw.voxels),
                VoxelMm = Native.Copy<double>(raw.voxel_mm, 3),
                CornerMm = Native.Copy<double>(raw.corner_mm, 3),
                XEdgesMm = Native.Copy<double>(raw.x_edges_mm, raw.voxels[0] + 1),
                YEdgesMm = Native.Copy<double>(raw.y_edges_mm, raw.voxels[1] + 1),
                ZEdgesMm = Native.Copy<double>(raw.z_edges_mm, raw.voxels[2] + 1),
                Materials = Native.Copy<byte>(raw.materials, count),
                DensitiesGCm3 = Native.Copy<float>(raw.densities_g_cm3, count),
            };
        }

        internal void SetIn(Native.JobHandle job)
        {
            int[] voxels = Native.Sized(Native.Required(Voxels, nameof(Voxels)), 3, nameof(Voxels));
            long count = (long)voxels[0] * voxels[1] * voxels[2];
            fixed (double* x = Native.Sized(XEdgesMm, voxels[0] + 1L, nameof(XEdgesMm)))
            fixed (double* y = Native.Sized(YEdgesMm, voxels[1] + 1L, nameof(YEdgesMm)))
            fixed (double* z = Native.Sized(ZEdgesMm, voxels[2] + 1L, nameof(ZEdgesMm)))
            fixed (byte* materials = Native.Sized(Materials, count, nameof(Materials)))
            fixed (float* densities = Native.Sized(DensitiesGCm3, count, nameof(DensitiesGCm3)))
            {
                var raw = Native.Grid.Initial();
                for (int axis = 0; axis < 3; ++axis) raw.voxels[axis] = (ulong)voxels[axis];
                Native.Store(VoxelMm, raw.voxel_mm, 3, nameof(VoxelMm));
                Native.Store(CornerMm, raw.corner_mm, 3, nameof(CornerMm));
                raw.x_edges_mm = x;
                raw.y_edges_mm = y;
                raw.z_edges_mm = z;
                raw.materials = materials;
                raw.densities_g_cm3 = densities;
                Native.JobSetGrid(job, ref raw);
            }
        }
    }
}
