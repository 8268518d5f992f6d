// An Eclipse plug-in that checks the open plan with bitdose, from arrays, with no DICOM export.
// It has not been run in Eclipse, and is not a certified medical device. docs/programmer/eclipse.md describes it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Windows;
using PlanCheck;
using VMS.TPS.Common.Model.API;
using BD = Bitdose; // Eclipse has classes of the same names

namespace VMS.TPS
{
    public class Script
    {
        // The next four are the clinic's to set.

        /// <summary>Files from `bitdose commission`, or generic models. A beam's treatment unit chooses.</summary>
        public string[] Machines = { "varian-millennium" };

        /// <summary>The file of the check's settings, with the scanner's density curve; or null.</summary>
        public string SettingsFile = null;

        /// <summary>Each plan's report goes into a folder here that is named by the plan's UID.</summary>
        public string ReportsFolder =
            Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.MyDocuments), "bitdose");

        /// <summary>The density for each CT number that is assigned to structures, such as a couch's.</summary>
        public Dictionary<double, double> AssignedDensitiesGCm3 =
            new Dictionary<double, double> { { -1000, 0.0012 }, { 0, 1 } };

        public void Execute(ScriptContext context)
        {
            string outcome;
            try
            {
                outcome = Check(context.Patient, context.ExternalPlanSetup);
            }
            catch (NotSupportedException refusal)
            {
                outcome = "Not checked: " + refusal.Message;
            }
            catch (BD.BitdoseException failure)
            {
                outcome = "Not checked: " + failure.Message;
            }
            MessageBox.Show(outcome, "bitdose");
        }

        // Eclipse's objects may be read on this thread only. bitdose copies them, and its own threads never see them.
        private string Check(Patient patient, PlanSetup plan)
        {
            if (plan == null) throw new NotSupportedException("no external beam plan is open");
            if (plan.StructureSet == null) throw new NotSupportedException("the plan has no structure set");
            string folder = Path.Combine(ReportsFolder, plan.UID);
            using (var qa = new BD.Qa())
            {
                if (SettingsFile != null) qa.Set("settings", SettingsFile);
                foreach (string machine in Machines) qa.Set("machine", machine);
                using (BD.Plan handedPlan = Plans.HandOver(plan))
                using (BD.Patient handedPatient = Patients.HandOver(patient, plan.StructureSet, AssignedDensitiesGCm3))
                    qa.Take(new BD.Case { Patient = handedPatient, Plan = handedPlan }, folder);
                using (var engine = new BD.Engine())
                    return Summary(qa.Run(engine), qa.Warnings(), folder);
            }
        }

        private static string Summary(BD.QaFindings found, IEnumerable<string> warnings, string folder)
        {
            var lines = new List<string> { "Verdict: " + found.Verdict };
            foreach (BD.QaCheck check in found.Checks)
            {
                if (!check.Passes) lines.Add(string.Format("{0}: {1:0.0} {2}", check.Name, check.Value, check.Unit));
            }
            lines.AddRange(found.Diagnosis);
            lines.AddRange(warnings);
            lines.Add("Report: " + Path.Combine(folder, "report.pdf"));
            return string.Join(Environment.NewLine, lines);
        }
    }
}
