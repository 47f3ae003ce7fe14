using System;
using System.Runtime.InteropServices;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>Runs a <see cref="Prediction"/> for the C library. No exception leaves its callbacks.</summary>
    internal sealed unsafe class Predictor
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte StepCallback(IntPtr context, tickwire_values* avatar, tickwire_values* input,
            tickwire_step_info* info);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte WorldCallback(IntPtr context, ulong world);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte InputCallback(IntPtr context, ulong world, tickwire_player* player, tickwire_values* input);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate byte PhysicsCallback(IntPtr context, ulong world, tickwire_blob* saved);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void MispredictionCallback(IntPtr context, tickwire_misprediction* misprediction);

        // A compiler that works ahead of time can give C only static methods. These fields keep their delegates alive.
        static readonly StepCallback stepCallback = OnStep;
        static readonly WorldCallback createCallback = OnCreate, tickCallback = OnTick, loadCallback = OnLoadPhysics;
        static readonly InputCallback inputCallback = OnApplyInput;
        static readonly PhysicsCallback saveCallback = OnSavePhysics, restoreCallback = OnRestorePhysics;
        static readonly MispredictionCallback mispredictionCallback = OnMisprediction;

        enum Hook { Create, ApplyInput, Tick, LoadPhysics, SavePhysics, RestorePhysics }

        readonly Action<Entity, Record, StepInfo> step;
        readonly Func<World, Rules> create;
        readonly Action<Misprediction> onMisprediction;
        GCHandle self;
        Exception failure;

        Entity avatar;
        Record input;
        World world;
        Rules rules;
        /// <summary>Unmanaged, since the library copies saved physics only after the callback has returned.</summary>
        IntPtr saved;

        public Predictor(Prediction prediction)
        {
            step = prediction.Step;
            create = prediction.Rules;
            onMisprediction = prediction.OnMisprediction;
            self = GCHandle.Alloc(this);

            tickwire_prediction callbacks = Api.tickwire_prediction_defaults();
            callbacks.context = (void*)GCHandle.ToIntPtr(self);
            callbacks.ease_us = Api.Microseconds(prediction.Ease, callbacks.ease_us);
            callbacks.reconcile = prediction.Reconcile;
            if (step != null) callbacks.step = Marshal.GetFunctionPointerForDelegate(stepCallback);
            if (onMisprediction != null)
                callbacks.on_misprediction = Marshal.GetFunctionPointerForDelegate(mispredictionCallback);
            if (create != null)
            {
                callbacks.rules.create = Marshal.GetFunctionPointerForDelegate(createCallback);
                callbacks.rules.apply_input = Marshal.GetFunctionPointerForDelegate(inputCallback);
                callbacks.rules.tick = Marshal.GetFunctionPointerForDelegate(tickCallback);
                callbacks.rules.load_physics = Marshal.GetFunctionPointerForDelegate(loadCallback);
                callbacks.rules.save_physics = Marshal.GetFunctionPointerForDelegate(saveCallback);
                callbacks.rules.restore_physics = Marshal.GetFunctionPointerForDelegate(restoreCallback);
            }
            Callbacks = callbacks;
        }

        public tickwire_prediction Callbacks { get; }
        /// <summary>Set it before each sample, since a callback cannot ask the client.</summary>
        public RoomInfo Room { get; set; }

        /// <summary>The first exception of the last sample, or else the library's own complaint, or null.</summary>
        public Exception TakeFailure(byte* complaint)
        {
            Exception first =
                failure ?? (complaint == null ? null : new InvalidOperationException(Utf8.Read(complaint)));
            failure = null;
            return first;
        }

        /// <summary>Call it once the library has let go of the callbacks.</summary>
        public void Release()
        {
            self.Free();
            Marshal.FreeHGlobal(saved);
        }

        static Predictor Of(IntPtr context) => (Predictor)GCHandle.FromIntPtr(context).Target;

        [MonoPInvokeCallback(typeof(StepCallback))]
        static byte OnStep(IntPtr context, tickwire_values* avatar, tickwire_values* input, tickwire_step_info* info) =>
            Of(context).Step(avatar, input, info);

        [MonoPInvokeCallback(typeof(WorldCallback))]
        static byte OnCreate(IntPtr context, ulong world) => Of(context).Run(Hook.Create, world, null, null, null);

        [MonoPInvokeCallback(typeof(InputCallback))]
        static byte OnApplyInput(IntPtr context, ulong world, tickwire_player* player, tickwire_values* input) =>
            Of(context).Run(Hook.ApplyInput, world, player, input, null);

        [MonoPInvokeCallback(typeof(WorldCallback))]
        static byte OnTick(IntPtr context, ulong world) => Of(context).Run(Hook.Tick, world, null, null, null);

        [MonoPInvokeCallback(typeof(WorldCallback))]
        static byte OnLoadPhysics(IntPtr context, ulong world) =>
            Of(context).Run(Hook.LoadPhysics, world, null, null, null);

        [MonoPInvokeCallback(typeof(PhysicsCallback))]
        static byte OnSavePhysics(IntPtr context, ulong world, tickwire_blob* saved) =>
            Of(context).Run(Hook.SavePhysics, world, null, null, saved);

        [MonoPInvokeCallback(typeof(PhysicsCallback))]
        static byte OnRestorePhysics(IntPtr context, ulong world, tickwire_blob* saved) =>
            Of(context).Run(Hook.RestorePhysics, world, null, null, saved);

        [MonoPInvokeCallback(typeof(MispredictionCallback))]
        static void OnMisprediction(IntPtr context, tickwire_misprediction* misprediction) =>
            Of(context).Tell(misprediction);

        byte Step(tickwire_values* lentAvatar, tickwire_values* lentInput, tickwire_step_info* info)
        {
            try
            {
                avatar = Entity.Reuse(avatar, *lentAvatar);
                avatar.Borrow(*lentAvatar, isWritable: true);
                input = Record.Reborrow(input, *lentInput);
                step(avatar, input, new StepInfo(info->seconds, info->frame, info->is_replay));
                return 1;
            }
            catch (Exception error)
            {
                return Fail(error);
            }
        }

        byte Run(Hook hook, ulong lentWorld, tickwire_player* player, tickwire_values* lentInput,
            tickwire_blob* physics)
        {
            try
            {
                if (hook == Hook.Create) world = new World(Room);
                world.Enter(lentWorld);
                switch (hook)
                {
                    case Hook.Create: Create(); break;
                    case Hook.ApplyInput: ApplyInput(player, lentInput); break;
                    case Hook.Tick: rules.Tick(); break;
                    case Hook.LoadPhysics: rules.LoadPhysics(); break;
                    case Hook.SavePhysics: *physics = Keep(rules.SavePhysics()); break;
                    case Hook.RestorePhysics: Restore(*physics); break;
                }
                return 1;
            }
            catch (Exception error)
            {
                return Fail(error);
            }
            finally
            {
                world?.Exit();
            }
        }

        void Create() =>
            rules = create(world) ?? throw new InvalidOperationException("Prediction.Rules returned null");

        void Restore(tickwire_blob physics) => rules.RestorePhysics(new ReadOnlySpan<byte>(physics.data, physics.size));

        void ApplyInput(tickwire_player* lentPlayer, tickwire_values* lentInput)
        {
            var player = new Player { Id = lentPlayer->id, Avatar = (long)lentPlayer->avatar };
            input = Record.Reborrow(input, *lentInput);
            rules.ApplyInput(ref player, input);
            lentPlayer->avatar = (ulong)player.Avatar;
        }

        tickwire_blob Keep(ReadOnlySpan<byte> bytes)
        {
            if (bytes.IsEmpty) return default(tickwire_blob);
            IntPtr next = Marshal.AllocHGlobal(bytes.Length);
            Marshal.FreeHGlobal(saved);
            saved = next;
            bytes.CopyTo(new Span<byte>((void*)saved, bytes.Length));
            return new tickwire_blob { data = (byte*)saved, size = bytes.Length };
        }

        void Tell(tickwire_misprediction* first)
        {
            try
            {
                onMisprediction(new Misprediction
                {
                    Frame = first->frame,
                    Entity = (long)first->entity,
                    Property = Utf8.Read(first->property),
                    Predicted = Record.CopyOf(first->predicted),
                    Actual = Record.CopyOf(first->actual),
                });
            }
            catch (Exception error)
            {
                Fail(error);
            }
        }

        byte Fail(Exception error)
        {
            failure = failure ?? error;
            return 0;
        }
    }
}
