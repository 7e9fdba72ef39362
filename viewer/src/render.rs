//! Draws [`Drawing`]s with OpenGL. It knows nothing of navigation.

use std::collections::BTreeMap;

use glam::Vec3;
use miniquad::{
    Bindings, BlendFactor, BlendState, BlendValue, BufferLayout, BufferSource, BufferType, BufferUsage, Comparison,
    Equation, PassAction, Pipeline, PipelineParams, RenderingBackend, ShaderMeta, ShaderSource, UniformBlockLayout,
    UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
};
use wayfare::{Drawing, Finish, Lines, Pen, Surface};

use crate::camera::Camera;

/// How far overlays and lines come towards the eye, in metres, so that the ground under them does not hide them.
const OVERLAY_LIFT: f32 = 0.2;
const LINE_LIFT: f32 = 0.3;

/// The render passes, in the order in which they are drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    Solid,
    Overlay,
    Lines,
    /// Lines that also show faintly through walls.
    Route,
}

/// The attributes that `shaders/vertex.glsl` takes and describes.
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    other: [f32; 3],
    stroke: [f32; 4],
    color: [u8; 4],
}

#[repr(C)]
struct Uniforms {
    matrix: [f32; 16],
    eye: [f32; 4],
    view: [f32; 4],
}

#[derive(Default)]
struct Batch {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

pub struct Renderer {
    tested: Pipeline,
    untested: Pipeline,
    /// The buffers of each pass and slot, with their number of indices.
    buffers: BTreeMap<(Pass, usize), (Bindings, i32)>,
}

impl Renderer {
    pub fn new(gpu: &mut dyn RenderingBackend) -> Self {
        Self { tested: pipeline(gpu, true), untested: pipeline(gpu, false), buffers: BTreeMap::new() }
    }

    /// Replaces what a slot shows.
    pub fn upload(&mut self, gpu: &mut dyn RenderingBackend, slot: usize, drawing: &Drawing) {
        for (_, (old, _)) in self.buffers.extract_if(.., |key, _| key.1 == slot) {
            gpu.delete_buffer(old.vertex_buffers[0]);
            gpu.delete_buffer(old.index_buffer);
        }
        let mut batches = BTreeMap::<Pass, Batch>::new();
        for surface in drawing.surfaces() {
            batches.entry(if surface.is_solid() { Pass::Solid } else { Pass::Overlay }).or_default().fill(surface);
        }
        for lines in drawing.lines() {
            batches.entry(if lines.pen >= Pen::Route { Pass::Route } else { Pass::Lines }).or_default().stroke(lines);
        }
        for (pass, batch) in batches {
            let mut buffer = |kind, source| gpu.new_buffer(kind, BufferUsage::Immutable, source);
            let bindings = Bindings {
                vertex_buffers: vec![buffer(BufferType::VertexBuffer, BufferSource::slice(&batch.vertices))],
                index_buffer: buffer(BufferType::IndexBuffer, BufferSource::slice(&batch.indices)),
                images: Vec::new(),
            };
            self.buffers.insert((pass, slot), (bindings, batch.indices.len() as i32));
        }
    }

    /// Draws all slots into `view`, which is in pixels. Nothing above `ceiling` shows.
    pub fn draw(&self, gpu: &mut dyn RenderingBackend, camera: &Camera, view: egui::Rect, ceiling: f32) {
        gpu.begin_default_pass(PassAction::clear_color(0.84, 0.88, 0.92, 1.0));
        let (bottom, size) =
            (miniquad::window::screen_size().1 - view.bottom(), view.size().max(egui::Vec2::splat(1.0)));
        gpu.apply_viewport(view.left() as i32, bottom as i32, size.x as i32, size.y as i32);
        let (matrix, eye) = (camera.matrix(size.x / size.y).to_cols_array(), camera.eye().extend(camera.near()).into());
        let half = size / 2.0 / miniquad::window::dpi_scale();
        for (&(pass, _), (bindings, count)) in &self.buffers {
            let ghost = (pass == Pass::Route).then_some((&self.untested, 0.3));
            for (pipeline, opacity) in ghost.into_iter().chain([(&self.tested, 1.0)]) {
                gpu.apply_pipeline(pipeline);
                gpu.apply_bindings(bindings);
                let view = [half.x, half.y, ceiling.min(1e9), opacity];
                gpu.apply_uniforms(UniformsSource::table(&Uniforms { matrix, eye, view }));
                gpu.draw(0, *count, 1);
            }
        }
        gpu.end_render_pass();
    }
}

fn pipeline(gpu: &mut dyn RenderingBackend, has_depth: bool) -> Pipeline {
    let source = ShaderSource::Glsl {
        vertex: include_str!("shaders/vertex.glsl"),
        fragment: include_str!("shaders/fragment.glsl"),
    };
    let uniforms = [("matrix", UniformType::Mat4), ("eye", UniformType::Float4), ("view", UniformType::Float4)];
    let uniforms = UniformBlockLayout { uniforms: uniforms.map(|(name, kind)| UniformDesc::new(name, kind)).into() };
    let shader = gpu.new_shader(source, ShaderMeta { uniforms, images: Vec::new() }).expect("OpenGL 2 is needed");
    let attributes = [
        VertexAttribute::new("position", VertexFormat::Float3),
        VertexAttribute::new("other", VertexFormat::Float3),
        VertexAttribute::new("stroke", VertexFormat::Float4),
        VertexAttribute::new("color", VertexFormat::Byte4),
    ];
    let rest = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let params = PipelineParams {
        depth_test: Comparison::LessOrEqual,
        // In miniquad this flag also switches the depth test.
        depth_write: has_depth,
        color_blend: Some(BlendState::new(Equation::Add, BlendFactor::Value(BlendValue::SourceAlpha), rest)),
        alpha_blend: Some(BlendState::new(Equation::Add, BlendFactor::Zero, BlendFactor::One)),
        ..Default::default()
    };
    gpu.new_pipeline(&[BufferLayout::default()], &attributes, shader, params)
}

impl Batch {
    fn fill(&mut self, surface: &Surface) {
        let (lift, alpha) = if surface.finish == Finish::Overlay { (OVERLAY_LIFT, 175) } else { (0.0, 255) };
        for &[a, b, c] in &surface.triangles {
            let light = 0.68 + 0.32 * (b - a).cross(c - a).normalize_or_zero().dot(Vec3::new(-0.36, 0.85, 0.38));
            let [red, green, blue] = surface.color.map(|part| (f32::from(part) * light) as u8);
            for position in [a, b, c].map(Into::into) {
                self.indices.push(self.vertices.len() as u32);
                let (stroke, color) = ([0.0, 0.0, 0.0, lift], [red, green, blue, alpha]);
                self.vertices.push(Vertex { position, other: position, stroke, color });
            }
        }
    }

    fn stroke(&mut self, lines: &Lines) {
        let ([red, green, blue], half) = (lines.color, (lines.pen.width() * 0.65).max(0.5));
        let color = [red, green, blue, (lines.pen.opacity() * 255.0) as u8];
        let lift = if lines.pen >= Pen::Route { 2.0 * LINE_LIFT } else { LINE_LIFT };
        for &[a, b] in &lines.segments {
            self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| self.vertices.len() as u32 + corner));
            for (position, other, along) in [(a.into(), b.into(), -1.0), (b.into(), a.into(), 1.0)] {
                let corner = |across| Vertex { position, other, stroke: [across, along, half, lift], color };
                self.vertices.extend([-1.0, 1.0].map(corner));
            }
        }
    }
}
