using System;

namespace Bitdose
{
    public enum PlotKind { Slice = Native.PlotSlice, DepthDose = Native.PlotDepthDose, Profile = Native.PlotProfile }

    public enum Axis { Usual = Native.AxisUsual, X = Native.AxisX, Y = Native.AxisY, Z = Native.AxisZ }

    public sealed class PlotOptions
    {
        public PlotKind Kind { get; set; }
        /// <summary>A line's direction, or a slice's normal.</summary>
        public Axis Axis { get; set; }
        /// <summary>A coordinate that is NaN is found from the first dose.</summary>
        public double[] PointMm { get; set; } = { double.NaN, double.NaN, double.NaN };
        public string CtFolder { get; set; }
        /// <summary>Each dose in percent of its own maximum in the plot.</summary>
        public bool Relative { get; set; }
    }

    /// <summary>Slices, depth doses or profiles of doses. Used by one thread at a time.</summary>
    public sealed unsafe class Plot : IDisposable
    {
        private readonly Native.PlotHandle plot;

        public Plot(PlotOptions options = null)
        {
            options = options ?? new PlotOptions();
            fixed (byte* folder = Native.Utf8(options.CtFolder, nameof(options.CtFolder)))
            {
                var raw = Native.PlotOptions.Initial();
                raw.kind = (int)options.Kind;
                raw.axis = (int)options.Axis;
                Native.Store(options.PointMm, raw.point_mm, 3, nameof(options.PointMm));
                raw.ct_folder = folder;
                raw.relative = options.Relative ? 1 : 0;
                Native.PlotCreate(out plot, ref raw);
            }
        }

        public void Add(Dose dose, string label) =>
            Native.PlotAdd(plot, Native.Required(dose, nameof(dose)).Handle, Native.Utf8(label, nameof(label)));

        /// <summary>Writes NAME.png, NAME.svg or NAME.csv.</summary>
        public void Write(string path) => Native.PlotWrite(Native.Utf8(path, nameof(path)), plot);

        public void Dispose() => plot.Dispose();
    }
}
