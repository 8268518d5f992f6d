using System;
using System.Runtime.InteropServices;

namespace Bitdose
{
    /// <summary>A native object, which is never freed under a call that another thread is making.</summary>
    internal abstract class Handle : SafeHandle
    {
        private Lease owner;

        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>What the object may call until it is freed.</summary>
        internal Delegate Callback { get; set; }

        /// <summary>Keeps the object, and what it points to, until the lease is disposed.</summary>
        internal Lease Hold() => new Lease(this);

        /// <summary>Points into another object, which is then kept for as long as this handle.</summary>
        internal void Borrow(IntPtr pointer, Handle from)
        {
            owner = from.Hold();
            SetHandle(pointer);
        }

        protected abstract void Free(IntPtr pointer);

        protected override bool ReleaseHandle()
        {
            if (owner == null) Free(handle);
            owner?.Dispose();
            return true;
        }

        internal sealed class Lease : IDisposable
        {
            private readonly Handle held;

            internal Lease(Handle handle)
            {
                bool isAdded = false;
                handle.DangerousAddRef(ref isAdded);
                held = handle;
            }

            public void Dispose() => held.DangerousRelease();
        }
    }
}
