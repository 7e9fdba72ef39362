using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>
    /// How level files are read. An option that is null has its default, or in a scene the scene's own value.
    /// </summary>
    public sealed unsafe class ReadOptions
    {
        /// <summary>Metres per unit of the file: 0.01 for centimetres.</summary>
        public double? Scale { get; set; }

        /// <summary>The file's axis that points up.</summary>
        public Up Up { get; set; }

        /// <summary>
        /// Rules that give triangles an area by name. A pattern is a whole name in which * stands for any text, and the
        /// first rule that matches counts.
        /// </summary>
        public List<(string Pattern, string Area)> Areas { get; } = new List<(string, string)>();

        /// <summary>Patterns for the triangles to leave out.</summary>
        public List<string> Ignore { get; } = new List<string>();

        /// <summary>Patterns for the only triangles to keep.</summary>
        public List<string> Only { get; } = new List<string>();

        /// <summary>Patterns for the triangles that block, but get no mesh.</summary>
        public List<string> Unwalkable { get; } = new List<string>();

        /// <summary>Patterns for the triangles whose winding is not trusted.</summary>
        public List<string> TwoSided { get; } = new List<string>();

        /// <summary>A folder in which a glTF file's buffers may lie, besides the file's own.</summary>
        public string BufferFolder { get; set; }

        /// <summary>The scene to read from each glTF file, by its name or its number.</summary>
        public string GltfScene { get; set; }

        /// <summary>The height of a white pixel of a heightmap, in metres.</summary>
        public double? Heightmap { get; set; }

        /// <summary>Whether a PNG file is a 2D level, in which light pixels are floor.</summary>
        public MaskOption Mask { get; set; }

        /// <summary>The side of a pixel of a heightmap or a mask, or of a cell of a 2D map, in metres.</summary>
        public double? Cell { get; set; }

        /// <summary>
        /// The native interface takes a negative number as not given, so one that is given must be refused here.
        /// </summary>
        internal static double Given(double? value,
            string name) => value < 0 ? throw new ArgumentOutOfRangeException(name, "must not be negative") : value ?? -1;

        internal static NativeReadOptions* ToNative(ReadOptions given, Arena arena)
        {
            if (given is null) return null;
            var own = new NativeReadOptions
            {
                StructSize = (uint)sizeof(NativeReadOptions),
                Up = given.Up,
                Mask = given.Mask,
                Scale = Given(given.Scale, nameof(Scale)),
                Heightmap = Given(given.Heightmap, nameof(Heightmap)),
                Cell = Given(given.Cell, nameof(Cell)),
                Ignore = arena.Texts(given.Ignore),
                Only = arena.Texts(given.Only),
                Unwalkable = arena.Texts(given.Unwalkable),
                TwoSided = arena.Texts(given.TwoSided),
                BufferFolder = arena.Text(given.BufferFolder),
                GltfScene = arena.Text(given.GltfScene),
            };
            own.Areas = arena.Copy(given.Areas, out own.AreaCount,
                rule => new NativeAreaRule { Pattern = arena.Text(rule.Pattern), Area = arena.Text(rule.Area) });
            return arena.Copy(own);
        }
    }

    /// <summary>
    /// Settings that replace those of a scene, as the command line's flags do. One that is null replaces nothing.
    /// </summary>
    public sealed unsafe class BakeOptions
    {
        /// <summary>How far the mesh keeps from walls and ledges.</summary>
        public float? Radius { get; set; }

        /// <summary>The least room above the ground.</summary>
        public float? Height { get; set; }

        /// <summary>The highest step.</summary>
        public float? Climb { get; set; }

        /// <summary>The steepest ground, in degrees.</summary>
        public float? Slope { get; set; }

        /// <summary>The widest slot in the ground that is bridged.</summary>
        public float? Gap { get; set; }

        /// <summary>Islands smaller than this many square metres are dropped.</summary>
        public float? MinIslandArea { get; set; }

        /// <summary>The side of a tile.</summary>
        public float? TileSize { get; set; }

        /// <summary>Leaves out what only <c>AddAgentRadius</c> needs. False replaces nothing.</summary>
        public bool FixedRadius { get; set; }

        /// <summary>Bakes nothing beforehand, and then only the tiles this near to an agent.</summary>
        public float? AroundAgents { get; set; }

        /// <summary>Generates links down ledges up to this high.</summary>
        public float? DropHeight { get; set; }

        /// <summary>Generates links over gaps up to this wide.</summary>
        public float? JumpDistance { get; set; }

        /// <summary>The most that the ends of a generated jump differ in height.</summary>
        public float? JumpHeight { get; set; }

        /// <summary>The least distance between generated links along a ledge.</summary>
        public float? LinkSpacing { get; set; }

        /// <summary>How many threads to use, or 0 for all cores.</summary>
        public int? Threads { get; set; }

        /// <summary>How the scene's level files are read.</summary>
        public ReadOptions Read { get; set; } = new ReadOptions();

        /// <summary>Two opposite corners of the box to bake within, in the level's own coordinates.</summary>
        public (Origin, Origin)? Bounds { get; set; }

        /// <summary>
        /// Only the ground that can be reached from these points, in the level's own coordinates, is kept.
        /// </summary>
        public List<Origin> KeepFrom { get; } = new List<Origin>();

        static float Given(float? value, string name) => (float)ReadOptions.Given(value, name);

        internal static NativeBakeOptions* ToNative(BakeOptions given, Arena arena)
        {
            if (given is null) return null;
            var own = new NativeBakeOptions
            {
                StructSize = (uint)sizeof(NativeBakeOptions),
                Radius = Given(given.Radius, nameof(Radius)),
                Height = Given(given.Height, nameof(Height)),
                Climb = Given(given.Climb, nameof(Climb)),
                Slope = Given(given.Slope, nameof(Slope)),
                Gap = Given(given.Gap, nameof(Gap)),
                MinIslandArea = Given(given.MinIslandArea, nameof(MinIslandArea)),
                TileSize = Given(given.TileSize, nameof(TileSize)),
                FixedRadius = given.FixedRadius,
                AroundAgents = Given(given.AroundAgents, nameof(AroundAgents)),
                DropHeight = Given(given.DropHeight, nameof(DropHeight)),
                JumpDistance = Given(given.JumpDistance, nameof(JumpDistance)),
                JumpHeight = Given(given.JumpHeight, nameof(JumpHeight)),
                LinkSpacing = Given(given.LinkSpacing, nameof(LinkSpacing)),
                Threads = (int)ReadOptions.Given(given.Threads, nameof(Threads)),
                Read = ReadOptions.ToNative(given.Read, arena),
                Bounds = given.Bounds is var (corner, opposite) ? arena.Copy(new[] { corner, opposite }, out _) : null,
            };
            own.KeepFrom = arena.Copy(given.KeepFrom, out own.KeepFromCount);
            return arena.Copy(own);
        }
    }
}
