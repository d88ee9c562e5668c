// Indexed loops over slices. The names that end in _short run two or three iterations at a time.
#![no_std]
#![no_main]
use core::hint::black_box as hide;

extern "C" {
    fn printf(format: *const u8, ...) -> i32;
    fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}

#[no_mangle]
#[inline(never)]
fn kernel_subsequence(a: &[u32], b: &[u32], table: &mut [u32], n: usize, m: usize) {
    let w = m + 1;
    for i in 1..=n {
        for j in 1..=m {
            table[i * w + j] = if a[i - 1] & 3 == b[j - 1] & 3 {
                table[(i - 1) * w + j - 1] + 1
            } else {
                table[(i - 1) * w + j].max(table[i * w + j - 1])
            };
        }
    }
}

#[no_mangle]
#[inline(never)]
fn kernel_edges(from: &[u32], to: &mut [u32], n: usize) {
    for i in 0..n {
        let left = if i > 0 { from[i - 1] } else { 0 };
        let right = if i + 1 < n { from[i + 1] } else { 0 };
        to[i] = left + from[i] + right;
    }
}

#[no_mangle]
#[inline(never)]
fn kernel_reverse(cells: &mut [u32], mut i: usize, mut j: usize) {
    while i < j {
        cells.swap(i, j);
        (i, j) = (i + 1, j - 1);
    }
}

#[no_mangle]
#[inline(never)]
fn kernel_butterflies(cells: &mut [u32], n: usize) {
    let mut half = 1;
    while half < n {
        for block in (0..n).step_by(2 * half) {
            for i in block..block + half {
                let (x, y) = (cells[i], cells[i + half]);
                (cells[i], cells[i + half]) = (x.wrapping_add(y), x.wrapping_sub(y));
            }
        }
        half *= 2;
    }
}

#[no_mangle]
#[inline(never)]
fn kernel_transpose(from: &[u32], to: &mut [u32], rows: usize, columns: usize) {
    for i in 0..rows {
        for j in 0..columns {
            to[j * rows + i] = from[i * columns + j];
        }
    }
}

#[no_mangle]
#[inline(never)]
fn kernel_rows_short(from: &[u32], to: &mut [u32], rows: usize, columns: usize) {
    for i in 0..rows {
        for j in 0..columns {
            to[i * columns + j] ^= from[i * columns + j];
        }
    }
}

#[no_mangle]
#[inline(never)]
fn kernel_hash_short(from: &[u32], to: &mut [u32], offset: usize, n: usize) {
    let mut hash = 0u32;
    for i in 0..n {
        hash = hash.wrapping_mul(31) ^ from[offset + i];
        to[i] = hash;
    }
}

#[no_mangle]
extern "C" fn main() -> i32 {
    let (mut a, mut b) = ([0u32; 4096], [0u32; 4096]);
    for (i, cell) in a.iter_mut().enumerate() {
        *cell = (i * i % 251) as u32;
    }
    for _ in 0..20 {
        let (a, b) = (hide(&mut a[..]), hide(&mut b[..]));
        kernel_subsequence(a, &a[100..], b, hide(60), hide(60));
        kernel_edges(b, a, hide(4096));
        kernel_reverse(a, hide(3), hide(4000));
        kernel_butterflies(a, hide(4096));
        kernel_transpose(a, b, hide(60), hide(64));
        kernel_rows_short(a, b, hide(1000), hide(3));
        for offset in 0..1000 {
            kernel_hash_short(a, b, offset, hide(3));
        }
    }
    let sum = a.iter().chain(&b).fold(0u32, |sum, &x| sum.wrapping_mul(31) ^ x);
    unsafe { printf(c"%08x\n".as_ptr().cast(), sum) };
    0
}
