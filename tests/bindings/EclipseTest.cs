// Runs the Eclipse example on the plan that eclipse_case.py writes. Its arguments are a settings file and changes to
// the plan. It runs the script once for each change, with the reports in a folder of that name.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using VMS.TPS;
using VMS.TPS.Common.Model.API;
using VMS.TPS.Common.Model.Types;

internal static partial class EclipseTest
{
    private static readonly Dictionary<string, Action<PlanSetup>> Changes = new Dictionary<string, Action<PlanSetup>>
    {
        { "setup-field", plan => plan.Beams = plan.Beams.Concat(new[] { new Beam { IsSetupField = true } }) },
        { "monitor-units", plan => plan.Beams.ToList().ForEach(beam => beam.Meterset.Value *= 1.15) },
        { "water", plan => Target(plan).AssignedCtNumber = 0 },
        { "override", plan => Target(plan).AssignedCtNumber = 250 },
        { "couch", plan => Target(plan).DicomType = "SUPPORT" },
        { "no-contours", plan => { Target(plan).DicomType = "SUPPORT"; Target(plan).HasSegment = false; } },
        { "wedge", plan => plan.Beams.Last().Wedges = new[] { new Wedge() } },
        { "bolus", plan => plan.Beams.Last().Boluses = new[] { new Bolus() } },
        { "block", plan => plan.Beams.Last().Blocks = new[] { new Block() } },
        { "tray", plan => plan.Beams.Last().Trays = new[] { new Tray() } },
        { "compensator", plan => plan.Beams.Last().Compensator = new Compensator() },
        { "cone", plan => plan.Beams.Last().Applicator = new Applicator() },
        { "electrons", plan => plan.Beams.Last().EnergyModeDisplayName = "6E" },
        { "srs", plan => plan.Beams.Last().EnergyModeDisplayName = "10X-SRS" },
        { "minutes", plan => plan.Beams.Last().Meterset.Unit = DosimeterUnit.Minute },
        { "no-meterset", plan => plan.Beams.Last().Meterset.Value = double.NaN },
        { "no-weight", plan => plan.Beams.Last().ControlPoints.ElementAt(1).MetersetWeight = double.NaN },
        { "unknown-mlc", plan => plan.Beams.Last().MLC.Model = "SX2" },
        { "other-mlc", plan => plan.Beams.Last().MLC.Model = "Varian High Definition 120" },
        { "table", plan => plan.Beams.Last().ControlPoints.Last().TableTopLateralPosition = 10 },
        { "ssd", plan => plan.Beams.First().SSD = 1000 },
        { "sitting", plan => plan.TreatmentOrientation = PatientOrientation.Sitting },
        { "mr", plan => plan.StructureSet.Image.DisplayUnit = "" },
        { "no-dose", plan => plan.IsDoseValid = false },
        { "percent", plan => plan.Dose.Step.Unit = DoseValue.DoseUnit.Percent },
    };

    private static Structure Target(PlanSetup plan)
    {
        return plan.StructureSet.Structures.Single(structure => structure.Id == "PTV");
    }

    private static int[] Stored(string path)
    {
        byte[] bytes = File.ReadAllBytes(path);
        var numbers = new int[bytes.Length / sizeof(int)];
        Buffer.BlockCopy(bytes, 0, numbers, 0, bytes.Length);
        return numbers;
    }

    private static void Main(string[] arguments)
    {
        foreach (string change in arguments.Skip(1))
        {
            PlanSetup plan = ExportedPlan();
            plan.Dose.Plan = plan;
            Changes[change](plan);
            var patient = new Patient { Id = "EXAMPLE", LastName = "Thorax", FirstName = "Made-up" };
            var script = new Script { SettingsFile = arguments[0], ReportsFolder = change };
            script.Execute(new ScriptContext { Patient = patient, ExternalPlanSetup = plan });
            if (plan.DoseValuePresentation != DoseValuePresentation.Relative)
                throw new InvalidOperationException("the script has left the presentation changed");
        }
    }
}
