// The depth dose of 12 MeV electrons in water, with a slab of bone from 20 to 30 mm.
using System;
using System.Threading;
using System.Threading.Tasks;
using Bitdose;

internal static class DepthDose
{
    private const int NX = 9, NY = 9, NZ = 35;

    private static void Describe(Job job)
    {
        byte water = job.AddMaterial(Material.Named("water"));
        byte bone = job.AddMaterial(Material.Named("cortical_bone"));
        var materials = new byte[NX * NY * NZ];
        for (int i = 0; i < materials.Length; ++i)
        {
            int z = i / (NX * NY);
            materials[i] = z >= 10 && z < 15 ? bone : water;
        }
        job.SetGrid(new Grid
        {
            Voxels = new[] { NX, NY, NZ },
            VoxelMm = new double[] { 20, 20, 2 },
            CornerMm = new double[] { -90, -90, 0 },
            Materials = materials,
        });
        job.AddBeam(new Emission { Particle = Particle.Electron, EnergyMev = 12 },
                    new Beam { FieldMm = new double[] { 100, 100 }, SourceDistanceMm = 1000 });
    }

    private static async Task Compute(CancellationToken cancellation)
    {
        using (var job = new Job())
        using (var engine = new Engine(new EngineOptions { Devices = "cpu" })) // "all" adds the GPUs: the same bits
        {
            Describe(job);
            var options = new RunOptions { Histories = 100000 };
            var progress = new Progress<RunProgress>(now => Console.Error.WriteLine($"{now.HistoriesDone} histories"));
            using (Result result = await engine.RunAsync(job, options, progress, cancellation).ConfigureAwait(false))
            {
                float[] doseGy = result.DoseGy();
                for (int z = 0; z < NZ; ++z)
                    Console.WriteLine($"{2 * z + 1,2} mm {doseGy[NX / 2 + NX * (NY / 2 + NY * z)]:0.000e+00} Gy");
                Console.WriteLine($"dose hash {result.DoseHash}");
            }
        }
    }

    private static void Main()
    {
        using (var limit = new CancellationTokenSource(TimeSpan.FromMinutes(10)))
            Compute(limit.Token).GetAwaiter().GetResult();
    }
}
