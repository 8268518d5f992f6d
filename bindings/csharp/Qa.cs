using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Bitdose
{
    public enum Verdict { NotCompared = Native.QaNotCompared, Pass = Native.QaPass, Fail = Native.QaFail }

    /// <summary>A plan passes only within every tolerance. One that is not compared has no level.</summary>
    public enum Level
    {
        None = Native.LevelNone, WithinTolerance = Native.LevelWithinTolerance,
        OutOfTolerance = Native.LevelOutOfTolerance, Action = Native.LevelAction
    }

    /// <summary>One condition of the verdict.</summary>
    public sealed unsafe class QaCheck
    {
        private readonly Native.QaCheck raw;

        internal QaCheck(Native.QaHandle qa, uint index)
        {
            raw = Native.QaCheck.Initial();
            Native.QaGetCheck(ref raw, qa, index);
            Name = Native.Text(raw.name);
            Kind = Native.Text(raw.kind);
            Unit = Native.Text(raw.unit);
        }

        public string Name { get; }
        public double ValuePercent => raw.value_percent;
        public double LimitPercent => raw.limit_percent;
        public bool IsGamma => raw.is_gamma != 0;
        public bool Passes => raw.passes != 0;
        public string Kind { get; }
        public string Unit { get; }
        public double Value => raw.value;
        public double Tolerance => raw.tolerance;
        public double ActionLimit => raw.action_limit;
        public double Sigma => raw.sigma;
        /// <summary>What the limits hold: 0 the value's size, -1 its least, 1 its most.</summary>
        public int Bound => raw.bound;
        public Level Level => (Level)raw.level;
    }

    /// <summary>The planned dose holds FittedWeight times this beam's computed dose.</summary>
    public sealed unsafe class QaBeam
    {
        private readonly Native.QaBeam raw;

        internal QaBeam(Native.QaHandle qa, uint index)
        {
            raw = Native.QaBeam.Initial();
            Native.QaGetBeam(ref raw, qa, index);
            Name = Native.Text(raw.name);
        }

        public string Name { get; }
        public int Number => raw.number;
        public bool IsFitted => raw.is_fitted != 0;
        public double FittedWeight => raw.fitted_weight;
        public double FittedSigma => raw.fitted_sigma;
    }

    /// <summary>A structure's dose-volume histogram. DNNGy is the least dose in the hottest NN percent.</summary>
    public sealed unsafe class Dvh
    {
        private readonly Native.QaDvh raw;

        internal Dvh(Native.QaHandle qa, uint index, int planned) : this(Fetched(qa, index, planned)) { }

        internal Dvh(Native.QaDvh found)
        {
            raw = found;
            Name = Native.Text(raw.name);
            Kind = Native.Text(raw.kind);
            VolumePercent = Native.Copy<double>(raw.volume_percent, raw.bin_count) ?? Array.Empty<double>();
        }

        public string Name { get; }
        public string Kind { get; }
        public double VolumeCm3 => raw.volume_cm3;
        public double CoveredPercent => raw.covered_percent;
        public double MeanGy => raw.mean_gy;
        public double MinGy => raw.min_gy;
        public double MaxGy => raw.max_gy;
        public double D98Gy => raw.d98_gy;
        public double D95Gy => raw.d95_gy;
        public double D50Gy => raw.d50_gy;
        public double D2Gy => raw.d2_gy;
        public double BinGy => raw.bin_gy;
        /// <summary>Item i: the share that has at least i times BinGy.</summary>
        public IReadOnlyList<double> VolumePercent { get; }

        private static Native.QaDvh Fetched(Native.QaHandle qa, uint index, int planned)
        {
            var found = Native.QaDvh.Initial();
            Native.QaGetDvh(ref found, qa, index, planned);
            return found;
        }
    }

    /// <summary>What a check found.</summary>
    public sealed unsafe class QaFindings
    {
        private readonly Native.QaSummary raw;

        internal QaFindings(Native.QaHandle qa)
        {
            raw = Native.QaSummary.Initial();
            Native.QaGetSummary(ref raw, qa);
            uint plannedCount = raw.has_planned_dose == 0 ? 0 : raw.structure_count;
            Checks = Native.Listed(index => index < raw.check_count ? new QaCheck(qa, index) : null);
            Beams = Native.Listed(index => index < raw.beam_count ? new QaBeam(qa, index) : null);
            using (qa.Hold())
            {
                Diagnosis = Native.Listed(index => Native.Text(Native.QaDiagnosis(qa, index)));
                NotChecked = Native.Listed(index => Native.Text(Native.QaNotChecked(qa, index)));
            }
            Dvhs = Native.Listed(index => index < raw.structure_count ? new Dvh(qa, index, 0) : null);
            PlannedDvhs = Native.Listed(index => index < plannedCount ? new Dvh(qa, index, 1) : null);
        }

        public Verdict Verdict => (Verdict)raw.verdict;
        public Level Level => (Level)raw.level;
        public ulong Histories => raw.histories;
        public double UncertaintyPercent => raw.uncertainty_percent;
        public TimeSpan Elapsed => TimeSpan.FromSeconds(raw.elapsed_s);
        public int Fractions => (int)raw.fractions;
        public IReadOnlyList<QaCheck> Checks { get; }
        public IReadOnlyList<QaBeam> Beams { get; }
        /// <summary>What explains the difference between the doses, the weightiest first.</summary>
        public IReadOnlyList<string> Diagnosis { get; }
        public IReadOnlyList<string> NotChecked { get; }
        public IReadOnlyList<Dvh> Dvhs { get; }
        /// <summary>Of the planning system's dose, in the same order. Empty if there is none.</summary>
        public IReadOnlyList<Dvh> PlannedDvhs { get; }
    }

    /// <summary>How one of a folder's checks ended.</summary>
    public sealed unsafe class QaOutcome
    {
        internal QaOutcome(Native.QaOutcome raw)
        {
            Name = Native.Text(raw.name);
            Reason = Native.Text(raw.reason);
            Status = raw.status;
            Verdict = (Verdict)raw.verdict;
        }

        /// <summary>Of its folder in the outFolder.</summary>
        public string Name { get; }
        /// <summary>Why it did not pass, or "".</summary>
        public string Reason { get; }
        /// <summary>0, or the library's status for its refusal or error.</summary>
        public int Status { get; }
        public Verdict Verdict { get; }
    }

    /// <summary>The plans in a folder of many patients. Used by one thread at a time.</summary>
    public sealed unsafe class QaList : IDisposable
    {
        private readonly Native.QaListHandle list;

        internal QaList(Native.QaListHandle handle) { list = handle; }

        public int Count => (int)Native.QaListCount(list);
        /// <summary>Whether the plans are of several patients, or lie in several exports.</summary>
        public bool IsOfMany => Native.QaListIsOfMany(list) != 0;

        /// <summary>Checks one, and writes summary.csv anew. A plan that is refused throws nothing.</summary>
        public QaOutcome Run(int index, Engine engine)
        {
            var raw = Native.QaOutcome.Initial();
            var options = Native.RunOptions.Initial();
            Native.QaListRun(ref raw, list, (uint)index, Native.Required(engine, nameof(engine)).Handle, ref options);
            using (list.Hold()) return new QaOutcome(raw);
        }

        public void Dispose() => list.Dispose();
    }

    /// <summary>One check of a DICOM plan: Set, Read, then Run. Used by one thread at a time.</summary>
    public sealed unsafe class Qa : IDisposable
    {
        private readonly Native.QaHandle qa;
        private volatile Exception progressFailure;

        public Qa() { Native.QaCreate(out qa); }

        public double AuditShare { get; set; }
        public bool UseEveryDevice { get; set; }

        /// <summary>Sets a key of docs/physicist/qa.md, such as "uncertainty_percent", as if typed in a settings file.</summary>
        public void Set(string key, string value) =>
            Native.QaSet(qa, Native.Utf8(key, nameof(key)), Native.Utf8(value, nameof(value)));

        /// <summary>Reads and checks the files. The machine is a file or a generic model; null if it was Set.</summary>
        public void Read(string folder, string machine, string outFolder) => Native.QaRead(qa,
            Native.Utf8(folder, nameof(folder)), Native.Utf8(machine, nameof(machine)),
            Native.Utf8(outFolder, nameof(outFolder)));

        /// <summary>The plans in a folder of many patients, to check with these keys, which include a machine.</summary>
        public QaList ReadList(string folder, string outFolder)
        {
            Native.QaListRead(out Native.QaListHandle list, qa, Native.Utf8(folder, nameof(folder)),
                Native.Utf8(outFolder, nameof(outFolder)));
            return new QaList(list);
        }

        /// <summary>In the place of Read. Without a folder, the check writes nothing.</summary>
        public void Take(Case subject, string outFolder = null)
        {
            using (var pins = new Pins())
            {
                Native.Case raw = Native.Required(subject, nameof(subject)).Raw(pins);
                Native.QaTake(qa, ref raw, Native.Utf8(outFolder, nameof(outFolder)));
            }
        }

        /// <summary>Computes, judges and writes, before it returns. Progress comes on the engine's threads.</summary>
        public QaFindings Run(Engine engine, IProgress<RunProgress> progress = null,
                              CancellationToken cancellationToken = default(CancellationToken))
        {
            Native.ProgressCallback onProgress = (now, _) => Report(progress, new RunProgress(*now));
            var raw = new RunOptions { AuditShare = AuditShare, UseEveryDevice = UseEveryDevice }.Numbers();
            raw.progress = Marshal.GetFunctionPointerForDelegate(onProgress);
            using (qa.Hold())
            using (cancellationToken.Register(() => Native.QaCancel(qa)))
            {
                try { Native.QaRun(qa, Native.Required(engine, nameof(engine)).Handle, ref raw); }
                catch (OperationCanceledException) when (progressFailure != null) { }
                finally { GC.KeepAlive(onProgress); }
                if (progressFailure != null) ExceptionDispatchInfo.Capture(progressFailure).Throw();
                return new QaFindings(qa);
            }
        }

        /// <summary>Once it has run: what dose.dcm holds, with its uncertainties.</summary>
        public Dose Dose()
        {
            Native.QaDose(out Native.DoseHandle dose, qa);
            return new Dose(dose);
        }

        /// <summary>The run may add to those from reading.</summary>
        public IReadOnlyList<string> Warnings()
        {
            using (qa.Hold()) return Native.Listed(index => Native.Text(Native.QaWarning(qa, index)));
        }

        /// <summary>Once read with the key "log": each beam that some fraction has no log of.</summary>
        public IReadOnlyList<string> UndeliveredBeams()
        {
            using (qa.Hold()) return Native.Listed(index => Native.Text(Native.QaUndeliveredBeam(qa, index)));
        }

        /// <summary>Those warnings that keep the plan from passing.</summary>
        public IReadOnlyList<string> Reasons()
        {
            using (qa.Hold()) return Native.Listed(index => Native.Text(Native.QaReason(qa, index)));
        }

        public void Dispose() => qa.Dispose();

        private void Report(IProgress<RunProgress> progress, RunProgress now)
        {
            try { if (progressFailure == null) progress?.Report(now); }
            catch (Exception failure) { progressFailure = failure; Native.QaCancel(qa); }
        }
    }
}
