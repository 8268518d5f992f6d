// Hands over the plan and Eclipse's dose.
using System;
using System.Linq;
using VMS.TPS.Common.Model.API;
using VMS.TPS.Common.Model.Types;
using BD = Bitdose;

namespace PlanCheck
{
    internal static class Plans
    {
        internal static BD.Plan HandOver(PlanSetup source)
        {
            if (!source.IsDoseValid) throw new NotSupportedException("the plan has no valid dose");
            if (source.NumberOfFractions == null) throw new NotSupportedException("the plan has no fractions");
            string position = Geometry.Position(source.TreatmentOrientation);
            var beams = source.Beams.Where(beam => !beam.IsSetupField).Select(Beams.HandOver).ToList();
            var plan = new BD.Plan(new BD.PlanInfo
            {
                Label = source.Id,
                Uid = source.UID,
                PlanningSystem = "Eclipse",
                Approval = source.ApprovalStatus.ToString(),
                Fractions = (uint)source.NumberOfFractions.Value,
                PrescriptionGy = double.IsNaN(source.TotalDose.Dose) ? 0 : Gray(source.TotalDose),
            });
            foreach (BD.PlanBeam beam in beams)
            {
                beam.PatientPosition = position;
                plan.SetBeam(beam);
            }
            using (var dose = new BD.Dose(DoseImage(source), BD.Unit.Gray)) plan.SetDose(dose);
            return plan;
        }

        // A plan's dose is that of all its fractions. It is in percent unless absolute values are asked for.
        private static BD.Image DoseImage(PlanSetup source)
        {
            DoseValuePresentation before = source.DoseValuePresentation;
            source.DoseValuePresentation = DoseValuePresentation.Absolute;
            try
            {
                Dose dose = source.Dose;
                var image = new BD.Image
                {
                    Voxels = new[] { dose.XSize, dose.YSize, dose.ZSize },
                    VoxelMm = new[] { dose.XRes, dose.YRes, dose.ZRes },
                    OriginMm = Geometry.Flat(dose.Origin),
                    Directions = Geometry.Flat(dose.XDirection, dose.YDirection, dose.ZDirection),
                };
                Geometry.Fill(image, dose.GetVoxels, stored => Gray(dose.VoxelToDoseValue(stored)));
                return image;
            }
            finally
            {
                source.DoseValuePresentation = before;
            }
        }

        private static double Gray(DoseValue value)
        {
            if (value.Unit == DoseValue.DoseUnit.Gy) return value.Dose;
            if (value.Unit == DoseValue.DoseUnit.cGy) return value.Dose / 100;
            throw new NotSupportedException("a dose has the unit " + value.Unit + ", and not Gy or cGy");
        }
    }
}
