// Stand-ins for the few types of Varian's Eclipse Scripting API and of WPF that the script uses, so that it can be
// built and tested without them. The names are theirs. Here the members can be set, and the arrays are added.
using System;
using System.Collections.Generic;
using VMS.TPS.Common.Model.Types;

namespace System.Windows
{
    public static class MessageBox
    {
        public static void Show(string text, string caption) { Console.WriteLine(caption + ": " + text); }
    }
}

namespace System.Windows.Media
{
    public struct Color { public byte R, G, B; }
}

namespace VMS.TPS.Common.Model.Types
{
    public enum DoseValuePresentation { Relative, Absolute }
    public enum DosimeterUnit { Null, MU, Minute, Second }
    public enum GantryDirection { None, Clockwise, CounterClockwise }
    public enum PlanSetupApprovalStatus { UnApproved, PlanningApproved, TreatmentApproved }

    public enum PatientOrientation
    {
        NoOrientation, HeadFirstSupine, HeadFirstProne, HeadFirstDecubitusRight, HeadFirstDecubitusLeft,
        FeetFirstSupine, FeetFirstProne, FeetFirstDecubitusRight, FeetFirstDecubitusLeft, Sitting,
    }

    public struct VVector { public double x, y, z; }
    public struct VRect<T> { public T X1, Y1, X2, Y2; }
    public struct MetersetValue { public double Value; public DosimeterUnit Unit; }

    public struct DoseValue
    {
        public enum DoseUnit { Unknown, Gy, cGy, Percent }

        public double Dose;
        public DoseUnit Unit;
    }
}

namespace VMS.TPS.Common.Model.API
{
    public class ApiDataObject { public string Id; }
    public class Applicator : ApiDataObject { }
    public class Block : ApiDataObject { }
    public class Bolus : ApiDataObject { }
    public class Compensator : ApiDataObject { }
    public class Tray : ApiDataObject { }
    public class Wedge : ApiDataObject { }
    public class MLC : ApiDataObject { public string Model; }
    public class ExternalBeamTreatmentUnit : ApiDataObject { public double SourceAxisDistance; }
    public class Patient : ApiDataObject { public string FirstName, LastName; }
    public class ScriptContext { public Patient Patient; public PlanSetup ExternalPlanSetup; }

    /// <summary>What Image and Dose have in common. The API has no such class.</summary>
    public class Voxels : ApiDataObject
    {
        public int XSize, YSize, ZSize;
        public double XRes, YRes, ZRes;
        public VVector Origin, XDirection, YDirection, ZDirection;
        public int[] Stored; // x fastest

        public void GetVoxels(int planeIndex, int[,] buffer)
        {
            for (int y = 0; y < YSize; ++y)
            {
                for (int x = 0; x < XSize; ++x) buffer[x, y] = Stored[x + XSize * (y + YSize * planeIndex)];
            }
        }
    }

    public class Image : Voxels
    {
        public string FOR, DisplayUnit;
        public PatientOrientation ImagingOrientation;
        public double Slope, Intercept;

        public double VoxelToDisplayValue(int voxelValue) { return Slope * voxelValue + Intercept; }
    }

    public class Dose : Voxels
    {
        public PlanSetup Plan;
        public DoseValue Step;

        public DoseValue VoxelToDoseValue(int voxelValue)
        {
            double dose = Step.Dose * voxelValue;
            return Plan.DoseValuePresentation == DoseValuePresentation.Absolute
                ? new DoseValue { Dose = dose, Unit = Step.Unit }
                : new DoseValue { Dose = 100 * dose / Plan.TotalDose.Dose, Unit = DoseValue.DoseUnit.Percent };
        }
    }

    public class Structure : ApiDataObject
    {
        public string DicomType;
        public System.Windows.Media.Color Color;
        public bool IsEmpty, HasSegment;
        public VVector[][][] ContoursByPlane;
        public double? AssignedCtNumber;

        public VVector[][] GetContoursOnImagePlane(int z) { return ContoursByPlane[z]; }

        public bool GetAssignedHU(out double huValue)
        {
            huValue = AssignedCtNumber ?? double.NaN;
            return AssignedCtNumber.HasValue;
        }
    }

    public class StructureSet : ApiDataObject
    {
        public Image Image;
        public IEnumerable<Structure> Structures;
    }

    public class ControlPoint
    {
        public double MetersetWeight, GantryAngle, CollimatorAngle, PatientSupportAngle;
        public double TableTopLateralPosition = double.NaN, TableTopLongitudinalPosition = double.NaN;
        public double TableTopVerticalPosition = double.NaN;
        public VRect<double> JawPositions;
        public float[,] LeafPositions = new float[0, 0];
    }

    public class Beam : ApiDataObject
    {
        public bool IsSetupField;
        public string EnergyModeDisplayName;
        public MetersetValue Meterset;
        public ExternalBeamTreatmentUnit TreatmentUnit;
        public VVector IsocenterPosition;
        public double SSD = double.NaN;
        public GantryDirection GantryDirection;
        public IEnumerable<ControlPoint> ControlPoints;
        public MLC MLC;
        public Applicator Applicator;
        public Compensator Compensator;
        public IEnumerable<Block> Blocks = new Block[0];
        public IEnumerable<Bolus> Boluses = new Bolus[0];
        public IEnumerable<Tray> Trays = new Tray[0];
        public IEnumerable<Wedge> Wedges = new Wedge[0];
    }

    public class PlanSetup : ApiDataObject
    {
        public string UID;
        public PlanSetupApprovalStatus ApprovalStatus;
        public int? NumberOfFractions;
        public DoseValue TotalDose;
        public PatientOrientation TreatmentOrientation;
        public StructureSet StructureSet;
        public IEnumerable<Beam> Beams;
        public bool IsDoseValid;
        public DoseValuePresentation DoseValuePresentation;
        public Dose Dose;
    }
}
