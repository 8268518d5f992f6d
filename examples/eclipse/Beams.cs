// Hands over a photon beam that jaws and leaves shape: a static field, IMRT or an arc.
// The Scripting API gives angles and positions by IEC 61217, whatever scale the machine shows.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using VMS.TPS.Common.Model.API;
using VMS.TPS.Common.Model.Types;
using BD = Bitdose;

namespace PlanCheck
{
    internal static class Beams
    {
        // Eclipse tells an MLC's model, but not its leaves. These two have 60 pairs each, so bitdose needs the
        // boundaries to tell that a plan is for another head than the machine's.
        private static readonly Dictionary<string, double[]> LeafBoundariesMm = new Dictionary<string, double[]>
        {
            { "Millennium 120", Boundaries(outerPairs: 10, outerMm: 10, innerPairs: 40, innerMm: 5) },
            { "Varian High Definition 120", Boundaries(outerPairs: 14, outerMm: 5, innerPairs: 32, innerMm: 2.5) },
        };

        // Such as 6X, 10X-FFF and 6X-SRS.
        private static readonly Regex PhotonMode = new Regex(@"^(?<mv>\d+(\.\d+)?)X(-(?<fluence>\w+))?$");

        internal static BD.PlanBeam HandOver(Beam source)
        {
            string lacking = string.Join(", ", NotHandedOver(source));
            if (lacking != "")
            {
                throw new NotSupportedException(
                    "the script does not hand over what the field " + source.Id + " has: " + lacking);
            }
            Match mode = PhotonMode.Match(source.EnergyModeDisplayName);
            string fluence = mode.Groups["fluence"].Value;
            var beam = new BD.PlanBeam
            {
                Name = source.Id,
                MachineName = source.TreatmentUnit.Id,
                SourceAxisMm = source.TreatmentUnit.SourceAxisDistance,
                Energy = double.Parse(mode.Groups["mv"].Value, CultureInfo.InvariantCulture),
                IsFilterFree = fluence == "FFF",
                FluenceMode = fluence == "FFF" ? null : fluence,
                MonitorUnits = source.Meterset.Value,
                GantryDirection = source.GantryDirection == GantryDirection.Clockwise ? BD.Rotation.Clockwise
                    : source.GantryDirection == GantryDirection.CounterClockwise ? BD.Rotation.Counterclockwise
                    : BD.Rotation.ShorterWay,
            };
            if (source.MLC != null) beam.LeafBoundariesMm.Add(LeafBoundariesMm[source.MLC.Model]);
            foreach (ControlPoint point in source.ControlPoints)
                beam.Points.Add(PointOf(point, source.IsocenterPosition));
            if (beam.Points.Any() && source.SSD > 0) beam.Points[0].SsdMm = source.SSD;
            return beam;
        }

        // All of these change the dose. To hand one over, fill its properties of BD.PlanBeam and take it from here.
        private static IEnumerable<string> NotHandedOver(Beam beam)
        {
            if (!PhotonMode.IsMatch(beam.EnergyModeDisplayName)) yield return "the mode " + beam.EnergyModeDisplayName;
            if (beam.Meterset.Unit != DosimeterUnit.MU) yield return "a meterset that is not in MU";
            if (beam.Wedges.Any()) yield return "a wedge";
            if (beam.Boluses.Any()) yield return "a bolus";
            if (beam.Blocks.Any()) yield return "a block";
            if (beam.Trays.Any()) yield return "a tray";
            if (beam.Compensator != null) yield return "a compensator";
            if (beam.Applicator != null) yield return "an applicator or a cone";
            if (beam.MLC != null && !LeafBoundariesMm.ContainsKey(beam.MLC.Model))
                yield return "the MLC " + beam.MLC.Model;
            var tablePlaces = beam.ControlPoints.Select(point => Tuple.Create(
                point.TableTopLateralPosition, point.TableTopLongitudinalPosition, point.TableTopVerticalPosition));
            if (tablePlaces.Distinct().Count() > 1) yield return "a table top that moves";
        }

        private static BD.ControlPoint PointOf(ControlPoint point, VVector isocentre)
        {
            VRect<double> jaws = point.JawPositions;
            float[,] leaves = point.LeafPositions; // [bank, leaf], with bank 0 on the negative side; or empty
            return new BD.ControlPoint
            {
                MetersetWeight = point.MetersetWeight,
                IsocentreMm = Geometry.Flat(isocentre),
                GantryDeg = point.GantryAngle,
                CollimatorDeg = point.CollimatorAngle,
                CouchDeg = point.PatientSupportAngle,
                JawsMm = new[] { jaws.X1, jaws.X2, jaws.Y1, jaws.Y2 },
                LeavesMm = leaves.Length == 0 ? null : leaves.Cast<float>().Select(mm => (double)mm).ToArray(),
            };
        }

        // The outer pairs are those on each side of the inner ones.
        private static double[] Boundaries(int outerPairs, double outerMm, int innerPairs, double innerMm)
        {
            IEnumerable<double> outer = Enumerable.Repeat(outerMm, outerPairs);
            double[] widthsMm = outer.Concat(Enumerable.Repeat(innerMm, innerPairs)).Concat(outer).ToArray();
            return Enumerable.Range(0, widthsMm.Length + 1)
                .Select(pairs => widthsMm.Take(pairs).Sum() - widthsMm.Sum() / 2).ToArray();
        }
    }
}
