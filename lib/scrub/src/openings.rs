//! The hot loop: finds the few places in a text where a shape may begin.

use crate::{address, key_block, parameter, token, url};

const BLOCK: usize = 8;
const SLOT_BITS: u32 = 15;

/// Calls `visit` with each place where an `@` stands or three bytes may open a shape, in order.
pub fn for_each(text: &[u8], mut visit: impl FnMut(usize)) {
    let mut at = 0;
    for sign in memchr::memchr_iter(b'@', text).chain([text.len()]) {
        // No opening holds an `@`, and none that matters ends right before one.
        while let Some(offset) = first_in(&text[at..sign]) {
            visit(at + offset);
            at += offset + 1;
        }
        if sign < text.len() {
            visit(sign);
        }
        at = sign + 1;
    }
}

fn first_in(text: &[u8]) -> Option<usize> {
    let opens = |bytes: &[u8]| TABLE[slot(bytes)];
    let mut passed = 0;
    // One branch for a whole block is what makes this fast.
    while let Some(block) = text[passed..].first_chunk::<{ BLOCK + 3 }>()
        && !(0..BLOCK).fold(false, |any, at| any | opens(&block[at..]))
    {
        passed += BLOCK;
    }
    text[passed..].windows(4).position(opens).map(|offset| passed + offset)
}

/// A hash of the first three of four bytes. Loading four is one instruction; loading three is not.
const fn slot(bytes: &[u8]) -> usize {
    let four = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    (four.wrapping_mul(0x9E37_79B1 << 8) >> (32 - SLOT_BITS)) as usize
}

static TABLE: [bool; 1 << SLOT_BITS] = {
    const fn mark(table: &mut [bool], opening: &[u8]) {
        table[slot(&[opening[0], opening[1], opening[2], 0])] = true;
    }
    let mut table = [false; 1 << SLOT_BITS];
    mark(&mut table, address::ENCODED_SIGN);
    mark(&mut table, url::OPENING);
    mark(&mut table, key_block::OPENING);
    let mut index = 0;
    while index < token::OPENINGS.len() {
        mark(&mut table, token::OPENINGS[index].0);
        index += 1;
    }
    index = 0;
    while index < parameter::NAMES.len() * parameter::SEPARATORS.len() {
        let name = parameter::NAMES[index / parameter::SEPARATORS.len()].0;
        mark(&mut table, &[parameter::SEPARATORS[index % parameter::SEPARATORS.len()], name[0], name[1]]);
        index += 1;
    }
    table
};
