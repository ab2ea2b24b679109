use kit::{Input, Output};

pub fn solve(input: &mut Input, out: &mut Output) {
    let (height, width): (usize, usize) = input.read();
    let grid = input.byte_grid(height, width);
    let walls = (0..height).filter(|&y| grid[y][y * y % width] == b'#');
    out.line(walls.count());
}
