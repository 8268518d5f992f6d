// Hands over the CT and the structures.
using System;
using System.Collections.Generic;
using System.Linq;
using VMS.TPS.Common.Model.API;
using VMS.TPS.Common.Model.Types;
using BD = Bitdose;

namespace PlanCheck
{
    internal static class Patients
    {
        /// <summary>The densities are those of the CT numbers that structures may have been assigned.</summary>
        internal static BD.Patient HandOver(Patient patient, StructureSet set,
                                            IDictionary<double, double> densitiesGCm3)
        {
            Image ct = set.Image;
            List<BD.Structure> structures =
                set.Structures.Select(structure => StructureOf(structure, ct.ZSize, densitiesGCm3)).ToList();
            var handed = new BD.Patient(ImageOf(ct), new BD.PatientInfo
            {
                PatientPosition = Geometry.Position(ct.ImagingOrientation),
                PatientId = patient.Id,
                PatientName = patient.LastName + "^" + patient.FirstName,
                FrameOfReference = ct.FOR,
            });
            foreach (BD.Structure structure in structures.Where(one => one.Contours.Any()))
                handed.SetStructure(structure);
            return handed;
        }

        private static BD.Image ImageOf(Image ct)
        {
            if (ct.DisplayUnit != "HU")
                throw new NotSupportedException("the image is in \"" + ct.DisplayUnit + "\", and not in HU");
            var image = new BD.Image
            {
                Voxels = new[] { ct.XSize, ct.YSize, ct.ZSize },
                VoxelMm = new[] { ct.XRes, ct.YRes, ct.ZRes },
                OriginMm = Geometry.Flat(ct.Origin),
                Directions = Geometry.Flat(ct.XDirection, ct.YDirection, ct.ZDirection),
            };
            Geometry.Fill(image, ct.GetVoxels, ct.VoxelToDisplayValue);
            return image;
        }

        // Points, lines and empty structures get no contours.
        private static BD.Structure StructureOf(Structure source, int planes, IDictionary<double, double> densitiesGCm3)
        {
            var structure = new BD.Structure
            {
                Name = source.Id,
                Kind = source.DicomType,
                Colour = new[] { source.Color.R, source.Color.G, source.Color.B },
            };
            if (source.IsEmpty) return structure;
            for (int plane = 0; source.HasSegment && plane < planes; ++plane)
            {
                foreach (VVector[] contour in source.GetContoursOnImagePlane(plane))
                    structure.Contours.Add(Geometry.Flat(contour));
            }

            double ctNumber;
            bool isAssigned = source.GetAssignedHU(out ctNumber);
            // A bolus counts only for a beam that is linked to it, and Beams refuses such a beam.
            if (source.DicomType == "BOLUS") return structure;
            bool isInTheWay = isAssigned || source.DicomType == "SUPPORT" || source.DicomType == "FIXATION";
            if (!structure.Contours.Any() && (isInTheWay || source.HasSegment))
                throw new NotSupportedException("the structure " + source.Id + " has no contours that can be read");
            if (!isAssigned) return structure;
            if (!densitiesGCm3.ContainsKey(ctNumber))
            {
                throw new NotSupportedException(string.Format(
                    "the structure {0} is assigned {1} HU, which the script's AssignedDensitiesGCm3 lacks",
                    source.Id, ctNumber));
            }
            structure.DensityGCm3 = densitiesGCm3[ctNumber];
            return structure;
        }
    }
}
