"""What the DICOM objects of the made-up case have in common."""

from pathlib import Path
from typing import Any

from pydicom import uid
from pydicom.dataset import Dataset, FileMetaDataset

SOP_CLASSES = {
    "CT": "1.2.840.10008.5.1.4.1.1.2",
    "RTDOSE": "1.2.840.10008.5.1.4.1.1.481.2",
    "RTSTRUCT": "1.2.840.10008.5.1.4.1.1.481.3",
    "RTPLAN": "1.2.840.10008.5.1.4.1.1.481.5",
}


def uid_of(name: str) -> str:
    """The same UID for the same name, so that the case is the same each time."""
    return str(uid.generate_uid(entropy_srcs=["bitdose example", name]))


def item(**attributes: Any) -> Dataset:
    dataset = Dataset()
    for keyword, value in attributes.items():
        setattr(dataset, keyword, value)
    return dataset


def decimals(values: Any) -> list[float]:
    """Short enough for DICOM's decimal strings."""
    return [round(float(value), 4) for value in values]


def reference_to(modality: str, name: str = "") -> Dataset:
    return item(ReferencedSOPClassUID=SOP_CLASSES[modality], ReferencedSOPInstanceUID=uid_of(modality + name))


def new_object(modality: str, name: str = "", **attributes: Any) -> Dataset:
    """`name` tells apart several objects of one modality."""
    return item(
        SpecificCharacterSet="ISO_IR 192",
        SOPClassUID=SOP_CLASSES[modality],
        SOPInstanceUID=uid_of(modality + name),
        Modality=modality,
        Manufacturer="bitdose example",
        PatientName="Thorax^Made-up",
        PatientID="EXAMPLE",
        PatientBirthDate="",
        PatientSex="O",
        StudyInstanceUID=uid_of("study"),
        StudyID="1",
        StudyDate="",
        StudyTime="",
        AccessionNumber="",
        ReferringPhysicianName="",
        SeriesInstanceUID=uid_of("series " + modality),
        SeriesNumber=1,
        FrameOfReferenceUID=uid_of("frame"),
        PositionReferenceIndicator="",
        **attributes,
    )


def save(dataset: Dataset, path: Path) -> None:
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian
    dataset.file_meta.MediaStorageSOPClassUID = dataset.SOPClassUID
    dataset.file_meta.MediaStorageSOPInstanceUID = dataset.SOPInstanceUID
    dataset.is_little_endian = dataset.is_implicit_VR = True
    path.parent.mkdir(parents=True, exist_ok=True)
    dataset.save_as(path, write_like_original=False)
