// The Scripting API gives places in DICOM patient coordinates and millimetres, as bitdose takes them.
using System;
using System.Collections.Generic;
using System.Linq;
using VMS.TPS.Common.Model.Types;
using BD = Bitdose;

namespace PlanCheck
{
    internal static class Geometry
    {
        private static readonly Dictionary<PatientOrientation, string> Positions =
            new Dictionary<PatientOrientation, string>
            {
                { PatientOrientation.HeadFirstSupine, "HFS" },
                { PatientOrientation.HeadFirstProne, "HFP" },
                { PatientOrientation.HeadFirstDecubitusRight, "HFDR" },
                { PatientOrientation.HeadFirstDecubitusLeft, "HFDL" },
                { PatientOrientation.FeetFirstSupine, "FFS" },
                { PatientOrientation.FeetFirstProne, "FFP" },
                { PatientOrientation.FeetFirstDecubitusRight, "FFDR" },
                { PatientOrientation.FeetFirstDecubitusLeft, "FFDL" },
            };

        /// <summary>DICOM's name for it.</summary>
        internal static string Position(PatientOrientation orientation)
        {
            if (Positions.ContainsKey(orientation)) return Positions[orientation];
            throw new NotSupportedException("the patient's orientation is " + orientation);
        }

        /// <summary>The x, y and z of each in turn.</summary>
        internal static double[] Flat(params VVector[] vectors)
        {
            return vectors.SelectMany(vector => new[] { vector.x, vector.y, vector.z }).ToArray();
        }

        /// <summary>Fills an image plane by plane. The scale from stored numbers to values is linear.</summary>
        internal static void Fill(BD.Image image, Action<int, int[,]> getVoxels, Func<int, double> valueOf)
        {
            const int span = 1000;
            double intercept = valueOf(0), slope = (valueOf(span) - intercept) / span;
            var stored = new int[image.Voxels[0], image.Voxels[1]];
            for (int plane = 0; plane < image.Voxels[2]; ++plane)
            {
                getVoxels(plane, stored);
                image.SetSlice(plane, stored, slope, intercept);
            }
        }
    }
}
