//! Reads Moving AI's `.3dmap` files: the size of the map, and then a line for each filled voxel.

use wayfare::Volume;
use wayfare::limits::MAX_COORDINATE;

use crate::error::ParseError;
use crate::text::{self, quote};

pub(super) fn read(bytes: &[u8]) -> Result<Volume, ParseError> {
    let text = text::decode(bytes);
    let mut lines = text::lines(&text).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (number, header) = lines.next().ok_or("it is empty")?;
    let sizes = header.get(..5).filter(|word| word.eq_ignore_ascii_case("voxel")).and_then(|_| triple(&header[5..]));
    let size =
        sizes.ok_or_else(|| ParseError::at(number, format!("{} is not `voxel` and three sizes", quote(header))))?;
    if let Some(side) = size.into_iter().find(|&side| side > MAX_COORDINATE as u32) {
        return Err(ParseError::at(number, format!("the map is {side} voxels across; the limit is {MAX_COORDINATE}")));
    }
    let voxel = |(number, line): (usize, &str)| match triple(line) {
        Some(voxel) if (0..3).all(|axis| voxel[axis] < size[axis]) => Ok(voxel),
        Some(_) => Err(ParseError::at(number, format!("the voxel {} is outside the map of {size:?}", quote(line)))),
        None => Err(ParseError::at(number, format!("{} is not three whole numbers from 0", quote(line)))),
    };
    let filled = lines.map(voxel).collect::<Result<Vec<_>, _>>()?;
    Volume::from_voxels(size, 1.0, filled).map_err(|error| ParseError::at(number, error.to_string()))
}

fn triple(text: &str) -> Option<[u32; 3]> {
    let mut words = text.split_whitespace();
    let [x, y, z] = [(); 3].map(|()| words.next()?.parse().ok());
    words.next().is_none().then_some([x?, y?, z?])
}
