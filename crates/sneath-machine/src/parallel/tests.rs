use std::panic::{self, AssertUnwindSafe};
use std::sync::Barrier;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use sneath_error::{Error, Result};

use super::pool::Pool;
use super::*;

/// The steps of an item that is worth a thread of its own.
const HEAVY: usize = 1 << 20;

fn started() -> usize {
    Pool::current().state().started
}

fn dawdle(n: usize) {
    thread::sleep(Duration::from_micros(n as u64 * 37 % 200));
}

fn fails_at_150(n: usize) -> Result<usize> {
    dawdle(n);
    if n >= 150 { Err(Error::new(format!("item {n}"))) } else { Ok(n) }
}

fn panics(work: impl FnOnce()) -> bool {
    panic::catch_unwind(AssertUnwindSafe(work)).is_err()
}

#[test]
fn results_keep_their_order_and_the_first_error_wins() {
    for threads in [1, 2, 3, 64] {
        with_threads(threads, || {
            let mut seen = Vec::new();
            let outcome = map_ordered((0..200).map(Ok), fails_at_150, |n| {
                seen.push(n);
                Ok(())
            });
            assert_eq!(outcome.unwrap_err().to_string(), "item 150");
            assert_eq!(seen, (0..150).collect::<Vec<_>>());

            let mut ahead = ReadAhead::new((0..200).map(Ok), fails_at_150);
            assert!(ahead.by_ref().take(150).map(Result::unwrap).eq(0..150));
            assert_eq!(ahead.next().unwrap().unwrap_err().to_string(), "item 150");
            assert_eq!(ahead.by_ref().count(), 49);
            assert_eq!(ahead.into_source().unwrap().count(), 0);

            assert_eq!(map(0..150, HEAVY, |n| fails_at_150(n).unwrap()), seen);
            assert_eq!(map(0..150, 1000, |n| n), seen);
        });
    }
}

#[test]
fn every_thread_of_a_large_budget_works_at_once() {
    with_threads(64, || {
        let all = Barrier::new(64);
        for_each(0..64, HEAVY, |_| _ = all.wait());
        map_ordered((0..64).map(Ok), |_| Ok(all.wait()), |_| Ok(())).unwrap();
        assert!((63..=64).contains(&started()));
    });
}

#[test]
fn nested_work_stays_within_the_budget() {
    for threads in [1, 4, 64] {
        let (done, inner) = (AtomicUsize::new(0), 0..20);
        let leaf = |n| {
            dawdle(n);
            done.fetch_add(1, SeqCst);
        };
        let branch = |_| {
            for_each(inner.clone(), HEAVY, leaf);
            Team::new(20).share(inner.clone(), |hand| hand.iter().copied().for_each(leaf));
            map_ordered(inner.clone().map(Ok), |n| Ok(n).inspect(|&n| leaf(n)), |_| Ok(()))
        };
        with_threads(threads, || {
            map_ordered((0..12).map(Ok), branch, Ok).unwrap();
            // One more than the caller's helpers, to take its place while it sleeps.
            assert!(started() <= if threads == 1 { 0 } else { threads });
        });
        assert_eq!(done.into_inner(), 12 * 3 * 20);
    }
}

#[test]
fn small_work_starts_no_thread() {
    with_threads(64, || {
        assert_eq!(map(0..1000, 100, |n| n).len(), 1000);
        for_each(0..1, HEAVY, drop);
        map_ordered([Ok(1)].into_iter(), Ok, |_| Ok(())).unwrap();
        assert_eq!(ReadAhead::new((0..2).map(Ok), Ok).count(), 2);
        assert_eq!(Team::new(5).share(0..5, |hand| hand.len()), [5]);
        assert_eq!(started(), 0);
    });
}

#[test]
fn a_team_works_on_each_block_once_a_step_and_its_helpers_leave_when_idle() {
    with_threads(4, || {
        let (mut team, mut counts, mut steps) = (Team::new(20), [0; 20], 0);
        for _ in 0..3 {
            let mut hands = 0;
            while hands < 4 {
                let count = |hand: &mut [&mut usize]| hand.iter_mut().for_each(|n| **n += 1);
                (hands, steps) = (team.share(counts.iter_mut(), count).len(), steps + 1);
            }
            while Pool::current().room() < 3 {
                thread::yield_now();
            }
        }
        assert_eq!(counts, [steps; 20]);
        assert!(panics(|| drop(team.share(0..20, |hand| assert!(!hand.contains(&3))))));
    });
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller() {
    with_threads(4, || {
        for bad in 0..8 {
            let work = move |n: usize| {
                dawdle(n);
                assert_ne!(n, bad);
                Ok(())
            };
            assert!(panics(|| drop(map(0..30, HEAVY, work))));
            assert!(panics(|| drop(map_ordered((0..30).map(Ok), work, Ok))));
            assert!(panics(|| ReadAhead::new((0..30).map(Ok), work).for_each(Result::unwrap)));
        }
    });
}
