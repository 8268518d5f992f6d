using System.Collections.Generic;

namespace Bitdose
{
    /// <summary>An option that the conversion has no use for is refused.</summary>
    public sealed class ConvertOptions
    {
        /// <summary>Of a phantom's MetaImage: "ct_numbers", "densities" or "labels".</summary>
        public string Values { get; set; }
        /// <summary>For an RTDOSE: the DICOM file whose patient it takes.</summary>
        public string TemplatePath { get; set; }
        /// <summary>For a phase space's spectrum: "photon", "electron" or "positron".</summary>
        public string Particle { get; set; }
        public uint BinCount { get; set; }
        /// <summary>Between phase spaces: the z of EGSnrc's plane.</summary>
        public double? PlaneMm { get; set; }
    }

    /// <summary>Turns one file into another: doses, phantoms, phase spaces and spectra.</summary>
    public static unsafe class Conversion
    {
        /// <summary>The names' endings choose the formats. The lines say what was read, written and lost.</summary>
        public static IReadOnlyList<string> Convert(string fromPath, string toPath, ConvertOptions options = null)
        {
            options = options ?? new ConvertOptions();
            byte[] from = Native.Utf8(fromPath, nameof(fromPath)), to = Native.Utf8(toPath, nameof(toPath));
            var notes = new byte[1 << 16];
            fixed (byte* values = Native.Utf8(options.Values, nameof(options.Values)))
            fixed (byte* template = Native.Utf8(options.TemplatePath, nameof(options.TemplatePath)))
            fixed (byte* particle = Native.Utf8(options.Particle, nameof(options.Particle)))
            {
                var raw = Native.ConvertOptions.Initial();
                raw.values = values;
                raw.template_path = template;
                raw.particle = particle;
                raw.bin_count = options.BinCount;
                raw.plane_mm = options.PlaneMm ?? 0;
                raw.has_plane = options.PlaneMm.HasValue ? 1 : 0;
                Native.Convert(notes, (ulong)notes.Length, from, to, ref raw);
            }
            fixed (byte* text = notes) return Native.Lines(text);
        }
    }
}
