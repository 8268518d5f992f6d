namespace Bitdose
{
    /// <summary>What a DICOM file is, and what it refers to.</summary>
    public static unsafe class FileFacts
    {
        /// <summary>A JSON object, with the keys of docs/physicist/dicom.md.</summary>
        public static string Read(string path)
        {
            Native.FileFactsRead(out Native.FileFactsHandle facts, Native.Utf8(path, nameof(path)));
            using (facts) return Native.Text(Native.FileFactsText(facts));
        }
    }
}
