//! Meshes for heightmaps and for the usual collision shapes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};

use super::TriMesh;
use crate::error::{Error, check_range};
use crate::limits::{MAX_COORDINATE, MAX_TRIANGLES};

/// How far a facet may lie inside the round shape that it stands for, in metres.
const FACET_ERROR: f32 = 0.01;

/// The most facets round a shape. Past a radius of 33 m they lie deeper than `FACET_ERROR`.
const MAX_FACETS: u32 = 128;

impl TriMesh {
    /// A closed box of this size, centred on zero.
    pub fn cuboid(size: impl Into<Vec3>) -> Result<Self, Error> {
        let size = size.into();
        for side in size.to_array() {
            check_length("size", side)?;
        }
        let corner = |k: u32| (Vec3::new((k & 1) as f32, (k >> 1 & 1) as f32, (k >> 2) as f32) - 0.5) * size;
        let faces = [[2, 6, 7, 3], [0, 1, 5, 4], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self::new((0..8).map(corner), faces.into_iter().flat_map(split_quad))
    }

    /// A closed sphere, centred on zero.
    pub fn sphere(radius: f32) -> Result<Self, Error> {
        Self::capsule(radius, 2.0 * radius)
    }

    /// A closed upright capsule, centred on zero. `height` includes both caps.
    pub fn capsule(radius: f32, height: f32) -> Result<Self, Error> {
        check_length("radius", radius)?;
        let shaft = check_range("height", height, 2.0 * radius, 4.0 * MAX_COORDINATE)? / 2.0 - radius;
        let rings = facets(radius) / 4;
        let cap = (0..rings).map(|ring| {
            let (sin, cos) = libm::sincosf(FRAC_PI_2 * ring as f32 / rings as f32);
            Vec2::new(radius * cos, shaft + radius * sin)
        });
        let lower = cap.clone().rev().map(|p| Vec2::new(p.x, -p.y));
        let profile: Vec<Vec2> = lower.chain(cap.skip(usize::from(shaft == 0.0))).collect();
        lathe(&profile, height / 2.0, facets(radius))
    }

    /// A closed upright cylinder, centred on zero.
    pub fn cylinder(radius: f32, height: f32) -> Result<Self, Error> {
        let (radius, top) = (check_length("radius", radius)?, check_length("height", height)? / 2.0);
        lathe(&[Vec2::new(radius, -top), Vec2::new(radius, top)], top, facets(radius))
    }

    /// Terrain from a grid of heights, given row by row with `columns` in each. Sample `i` of row `j` lies at x = `i *
    /// spacing`, z = `j * spacing`. A NaN height makes a hole.
    pub fn heightmap(heights: &[f32], columns: usize, spacing: f32) -> Result<Self, Error> {
        check_length("spacing", spacing)?;
        if columns < 2 || !heights.len().is_multiple_of(columns) || heights.len() / columns < 2 {
            let cause = format!("must be at least 2 whole rows of at least 2, not {} by {columns}", heights.len());
            return Err(Error::value("heights", cause));
        }
        if heights.len() > MAX_TRIANGLES / 2 {
            return Err(Error::TooLarge(format!("the heightmap makes more than {MAX_TRIANGLES} triangles")));
        }
        let vertices = heights.iter().enumerate().map(|(k, &y)| {
            Vec3::new((k % columns) as f32 * spacing, if y.is_nan() { 0.0 } else { y }, (k / columns) as f32 * spacing)
        });
        let row = columns as u32;
        let triangles = (0..heights.len() as u32 - row)
            .filter(|k| k % row != row - 1)
            .flat_map(|k| split_quad([k, k + row, k + row + 1, k + 1]))
            .filter(|triangle| triangle.iter().all(|&k| !heights[k as usize].is_nan()));
        Self::new(vertices, triangles)
    }
}

fn check_length(name: &'static str, length: f32) -> Result<f32, Error> {
    check_range(name, length, 0.001, 2.0 * MAX_COORDINATE)
}

fn split_quad([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// How many facets go round a shape. It is a multiple of four, so that the shape reaches its full radius along both
/// axes.
fn facets(radius: f32) -> u32 {
    let wanted = PI / (2.0 * FACET_ERROR / radius).sqrt();
    (wanted.ceil() as u32).clamp(8, MAX_FACETS).next_multiple_of(4)
}

/// Turns a rising profile of (radius, height) about Y, and closes it with a pole at `-pole` and one at `pole`.
fn lathe(profile: &[Vec2], pole: f32, facets: u32) -> Result<TriMesh, Error> {
    let ring = |p: Vec2| {
        (0..facets).map(move |k| {
            let (sin, cos) = libm::sincosf(TAU * k as f32 / facets as f32);
            Vec3::new(p.x * sin, p.y, p.x * cos)
        })
    };
    let vertices = profile.iter().copied().flat_map(ring).chain([Vec3::NEG_Y * pole, Vec3::Y * pole]);
    let bottom = profile.len() as u32 * facets;
    let last = bottom - facets;
    let mut triangles = Vec::new();
    for (a, b) in (0..facets).map(|k| (k, (k + 1) % facets)) {
        triangles.extend([[bottom, b, a], [bottom + 1, last + a, last + b]]);
        for low in (0..last).step_by(facets as usize) {
            triangles.extend(split_quad([low + a, low + b, low + facets + b, low + facets + a]));
        }
    }
    TriMesh::new(vertices, triangles)
}
