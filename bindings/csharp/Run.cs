using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Bitdose
{
    /// <summary>One job being computed. May be shared between threads.</summary>
    public sealed unsafe class Run : IDisposable
    {
        private readonly TaskCompletionSource<Result> completion =
            new TaskCompletionSource<Result>(TaskCreationOptions.RunContinuationsAsynchronously);
        private readonly Native.RunHandle run;
        private readonly CheckpointFile checkpointFile;
        private readonly Native.ProgressCallback onProgress;
        private readonly Native.CheckpointCallback onCheckpoint;
        private readonly Thread waiter;
        private volatile Exception callbackFailure;

        internal Run(Native.EngineHandle engine, BaseJob job, RunOptions options, IProgress<RunProgress> progress,
                     CancellationToken token)
        {
            checkpointFile = options.CheckpointFile;
            Action<byte[]> save = options.SaveCheckpoint;
            if (checkpointFile != null && (save != null || options.ResumeBytes != null))
                throw Native.Refusal(nameof(options.CheckpointFile), "is not for use with another checkpoint");
            if (progress != null) onProgress = (now, _) => Report(progress, new RunProgress(*now));
            if (save != null) onCheckpoint = (bytes, count, _) => Save(save, bytes, count);

            Handle.Lease file = checkpointFile?.Handle.Hold();
            try { run = Start(engine, job, options); }
            catch { file?.Dispose(); throw; }

            // The thread keeps this object, and so its callbacks, until the run has ended.
            waiter = new Thread(() => Wait(engine, file, token)) { IsBackground = true, Name = "bitdose run" };
            waiter.Start();
        }

        /// <summary>Ends with the result, a BitdoseException, what a callback threw, or cancellation.</summary>
        public Task<Result> Completion => completion.Task;

        public RunProgress Poll()
        {
            var raw = Native.Progress.Initial();
            Native.RunPoll(ref raw, run);
            return new RunProgress(raw);
        }

        /// <summary>The dose so far. Throws before the first batch is complete.</summary>
        public Result Snapshot()
        {
            Native.RunSnapshot(out Native.ResultHandle result, run);
            return new Result(result);
        }

        /// <summary>Asks the run to end, and returns at once.</summary>
        public void Cancel()
        {
            if (!Completion.IsCompleted) Native.RunCancel(run);
        }

        /// <summary>Cancels the run and waits for its end, so it is not for use in a callback.</summary>
        public void Dispose()
        {
            Cancel();
            waiter.Join();
            run.Dispose();
        }

        private Native.RunHandle Start(Native.EngineHandle engine, BaseJob job, RunOptions options)
        {
            Native.RunOptions raw = options.Numbers();
            if (onProgress != null) raw.progress = Marshal.GetFunctionPointerForDelegate(onProgress);
            if (onCheckpoint != null) raw.checkpoint = Marshal.GetFunctionPointerForDelegate(onCheckpoint);
            if (options.ResumeBytes?.Length == 0) throw Native.Refusal(nameof(options.ResumeBytes), "is empty");
            fixed (byte* state = options.ResumeBytes)
            {
                raw.resume_bytes = state;
                raw.resume_byte_count = (ulong)(options.ResumeBytes?.Length ?? 0);
                if (checkpointFile != null) Native.CheckpointFileAttach(ref raw, checkpointFile.Handle);
                Native.RunStart(out Native.RunHandle started, engine, job.Handle, ref raw);
                return started;
            }
        }

        private void Wait(Native.EngineHandle engine, Handle.Lease file, CancellationToken token)
        {
            AppDomain.CurrentDomain.ProcessExit += Stop;
            AppDomain.CurrentDomain.DomainUnload += Stop;
            try
            {
                Result result;
                using (file) using (token.Register(Cancel)) result = Outcome();
                completion.SetResult(result);
            }
            catch (OperationCanceledException) { completion.TrySetCanceled(token); }
            catch (Exception failure) { completion.SetException(failure); }
            AppDomain.CurrentDomain.ProcessExit -= Stop;
            AppDomain.CurrentDomain.DomainUnload -= Stop;
            GC.KeepAlive(engine);
        }

        private Result Outcome()
        {
            var error = new Native.Error();
            bool hasFailed = Native.RunWait(out Native.ResultHandle result, run, ref error) != Native.Ok;
            result.Dispose();
            if (callbackFailure != null) ExceptionDispatchInfo.Capture(callbackFailure).Throw();
            if (hasFailed && checkpointFile != null) Native.CheckpointFileStatus(checkpointFile.Handle);
            Native.RunWait(out result, run);
            return new Result(result);
        }

        private void Stop(object sender, EventArgs arguments) => Dispose();

        // No exception may reach the engine's frames. A report may come before the constructor has the handle.
        private void Report(IProgress<RunProgress> progress, RunProgress now)
        {
            try { if (callbackFailure == null) progress.Report(now); }
            catch (Exception failure) { callbackFailure = failure; }
            if (callbackFailure != null && run != null) Cancel();
        }

        private int Save(Action<byte[]> save, byte* bytes, ulong count)
        {
            try { save(Native.Copy<byte>(bytes, count)); }
            catch (Exception failure) { callbackFailure = failure; return 1; }
            return 0;
        }
    }
}
