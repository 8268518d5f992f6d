using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Bitdose
{
    /// <summary>A phase space of any size, which is read when it is needed. Dose is per original history.</summary>
    public sealed unsafe class StreamedParticles
    {
        private static readonly Native.ReadCallback OnRead = ReadPage;
        private static readonly Native.ReleaseCallback OnRelease = payload => GCHandle.FromIntPtr(payload).Free();

        public ulong Count { get; set; }
        /// <summary>Takes the first number, from 0, and a count. It must give the same arrays each time, and is
        /// called on any thread. What it throws fails the call or the run.</summary>
        public Func<ulong, int, ParticleList> Read { get; set; }
        /// <summary>0: one for each particle.</summary>
        public double OriginalHistories { get; set; }
        public double Weight { get; set; } = 1;
        public ulong PageParticles { get; set; } = 1 << 22;

        internal void AddTo(Native.JobHandle job)
        {
            var reader = GCHandle.Alloc(Native.Required(Read, nameof(Read)));
            var raw = Native.Stream.Initial();
            raw.count = Count;
            raw.original_histories = OriginalHistories;
            raw.weight = Weight;
            raw.page_particles = PageParticles;
            raw.read = Marshal.GetFunctionPointerForDelegate(OnRead);
            raw.release = Marshal.GetFunctionPointerForDelegate(OnRelease);
            raw.payload = GCHandle.ToIntPtr(reader);
            try { Native.JobAddStream(job, ref raw); }
            catch { reader.Free(); throw; }
        }

        private static void Store(float[] values, float* target, int count, string name) =>
            Marshal.Copy(Native.Sized(Native.Required(values, name), count, name), 0, (IntPtr)target, count);

        private static int ReadPage(ulong first, ulong wanted, int* particles, float* energies, float* positions,
                                    float* directions, float* weights, IntPtr payload, Native.Error* error)
        {
            try
            {
                int count = (int)wanted;
                ParticleList page = ((Func<ulong, int, ParticleList>)GCHandle.FromIntPtr(payload).Target)(first, count);
                Native.Sized(page.Particles, count, nameof(page.Particles));
                for (int i = 0; i < count; ++i) particles[i] = (int)page.Particles[i];
                Store(page.EnergiesMev, energies, count, nameof(page.EnergiesMev));
                Store(page.PositionsMm, positions, 3 * count, nameof(page.PositionsMm));
                Store(page.Directions, directions, 3 * count, nameof(page.Directions));
                if (page.Weights != null) Store(page.Weights, weights, count, nameof(page.Weights));
                return Native.Ok;
            }
            catch (Exception failure)
            {
                byte[] message = Encoding.UTF8.GetBytes("Read: " + failure.Message);
                int length = Math.Min(message.Length, sizeof(Native.Error) - sizeof(int) - 1);
                Marshal.Copy(message, 0, (IntPtr)error->message, length);
                error->message[length] = 0;
                return (int)((failure as BitdoseException)?.Status ?? Status.Failed);
            }
        }
    }
}
