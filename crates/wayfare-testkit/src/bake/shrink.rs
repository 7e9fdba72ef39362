//! Reduces a scene that fails to the pieces that matter.

use crate::bake::scene::Scene;

/// Drops pieces, and then single shapes, for as long as `fails` still holds. Floors stay.
pub fn shrink(mut scene: Scene, fails: impl Fn(&Scene) -> bool) -> Scene {
    let (floors, others): (Vec<_>, Vec<_>) = scene.pieces.drain(..).partition(|piece| piece.is_floor);
    let with = |pieces: &[_]| Scene { pieces: [&floors[..], pieces].concat(), ..scene.clone() };
    let mut pieces = fewest(others, |pieces| fails(&with(pieces)));
    for k in 0..pieces.len() {
        pieces[k].primitives = fewest(pieces[k].primitives.clone(), |primitives| {
            let mut candidate = pieces.clone();
            candidate[k].primitives = primitives.to_vec();
            fails(&with(&candidate))
        });
    }
    pieces.retain(|piece| !piece.primitives.is_empty());
    with(&pieces)
}

/// Drops runs of items, long ones first, since most items have no part in a failure.
fn fewest<T: Clone>(mut items: Vec<T>, fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut run = items.len();
    while run > 0 {
        let mut start = 0;
        while start < items.len() {
            let rest = [&items[..start], &items[(start + run).min(items.len())..]].concat();
            if fails(&rest) { items = rest } else { start += run }
        }
        run /= 2;
    }
    items
}
