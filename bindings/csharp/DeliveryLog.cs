using System;

namespace Bitdose
{
    /// <summary>A companion is read with another file: a Dynalog's bank B, or a trajectory log's text.</summary>
    public enum LogFormat
    {
        None = Native.LogNone,
        Trajectory = Native.LogTrajectory,
        Dynalog = Native.LogDynalog,
        Trf = Native.LogTrf,
        TreatmentRecord = Native.LogTreatmentRecord,
        Companion = Native.LogCompanion,
    }

    /// <summary>One delivery log, with its companion. A check takes logs by its key "log".</summary>
    public sealed unsafe class DeliveryLog : IDisposable
    {
        private readonly Native.LogHandle log;

        public DeliveryLog(string path) { Native.LogRead(out log, Native.Utf8(path, nameof(path))); }

        /// <summary>Of the plan that it names, or empty.</summary>
        public string PlanUid
        {
            get { using (log.Hold()) return Native.Text(Native.LogPlanUid(log)); }
        }

        /// <summary>Not if no monitor units were given, as in a cone-beam scan.</summary>
        public bool GivesDose => Native.LogGivesDose(log) != 0;

        /// <summary>By the file's first bytes.</summary>
        public static LogFormat FormatOf(string path)
        {
            var format = new int[1];
            Native.LogFormat(format, Native.Utf8(path, nameof(path)));
            return (LogFormat)format[0];
        }

        /// <summary>What a log's first bytes tell, and the name that it came under: a JSON object, with the keys of
        /// docs/physicist/logs.md.</summary>
        public static string FactsOf(string path, string name)
        {
            Native.LogFactsRead(out Native.FileFactsHandle facts, Native.Utf8(path, nameof(path)), Native.Utf8(name, nameof(name)));
            using (facts) return Native.Text(Native.FileFactsText(facts));
        }

        /// <summary>Null if a check of that plan would take it.</summary>
        public string WhyNotOf(Plan plan)
        {
            try { Native.LogMatch(log, Native.Required(plan, nameof(plan)).Handle); }
            catch (BitdoseException failure) when (failure.Status == Status.Mismatch) { return failure.Message; }
            return null;
        }

        public void Dispose() => log.Dispose();
    }
}
