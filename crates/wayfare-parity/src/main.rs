//! Prints the scenario's hash. The one argument is the number of threads.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let threads = std::env::args().nth(1).map_or(Ok(0), |word| word.parse())?;
    println!("{:016x}", wayfare_parity::play(threads)?);
    Ok(())
}
