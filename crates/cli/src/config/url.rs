//! Finds a problem's judge, id and submit page from its URL.

use std::collections::BTreeMap;

use super::ids;
use super::profile::{Profile, Profiles, UrlPattern};

/// A URL that matches one of a judge's patterns.
#[derive(Debug, PartialEq, Eq)]
pub struct ProblemUrl {
    pub judge: String,
    pub id: String,
    pub submit: Option<String>,
    pub contest: Option<String>,
    pub letter: Option<Letter>,
    /// The parts of the URL that are in the id. Both `92` with `11` and `921` with `1` give `cf9211`.
    id_parts: Vec<String>,
}

/// A problem's letter in its contest, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Letter {
    Known(String),
    /// The URL does not say for sure. The task `arc058_a` is problem C of the contest `abc042`.
    Guessed(String),
}

impl ProblemUrl {
    /// The scheme may be left out. A fragment, a final slash and the parts of a query that no pattern
    /// names are ignored. If the URL has no letter, the problem's title may give it.
    pub fn parse(url: &str, title: Option<&str>, profiles: &Profiles) -> Option<Self> {
        let letter = title.and_then(letter_in);
        profiles.iter().find_map(|profile| {
            let mut pages = profile.pages.iter();
            pages.find_map(|page| Self::of_page(url, letter, page, profile))
        })
    }

    fn of_page(
        url: &str,
        letter_of_title: Option<&str>,
        page: &UrlPattern,
        profile: &Profile,
    ) -> Option<Self> {
        let mut captures = Captures::of(url, &page.address, profile)?;
        let in_url = captures.get("letter");
        let is_alias = in_url.is_some() && in_url == profile.first_letter_alias.as_deref();
        if is_alias {
            captures.set("letter", letter_of_title.unwrap_or("A"));
        } else if in_url.is_none() && page.id.contains("{letter}") {
            captures.set("letter", letter_of_title?);
        }
        let contest = captures.get("contest").map(str::to_lowercase);
        let task = captures.get("task").and_then(|task| task.rsplit_once('_'));
        let letter = match (captures.get("letter"), task) {
            (Some(_), _) if is_alias && letter_of_title.is_none() => {
                Some(Letter::Guessed("a".into()))
            }
            (Some(letter), _) => Some(Letter::Known(letter.to_lowercase())),
            (None, Some((origin, letter))) => {
                let is_own = contest.as_deref().and_then(ids::slug) == ids::slug(origin);
                let kind = if is_own {
                    Letter::Known
                } else {
                    Letter::Guessed
                };
                Some(kind(letter.to_lowercase()))
            }
            (None, None) => None,
        };
        Some(Self {
            judge: profile.name.clone(),
            id: ids::slug(&captures.fill(&page.id))?,
            submit: page.submit.as_ref().map(|submit| captures.fill(submit)),
            id_parts: captures.used_in(&page.id),
            contest,
            letter,
        })
    }

    pub fn is_same_problem(&self, other: &Self) -> bool {
        let have_same_form = self.id_parts.len() == other.id_parts.len();
        let have_same_id =
            self.id == other.id && (!have_same_form || self.id_parts == other.id_parts);
        self.judge == other.judge
            && (have_same_id || self.is_first_half_of(other) || other.is_first_half_of(self))
    }

    /// A contest's first problem is guessed to be A, but it may be A1.
    fn is_first_half_of(&self, other: &Self) -> bool {
        other.letter == Some(Letter::Guessed("a".into())) && self.id == format!("{}1", other.id)
    }
}

/// The name of the judge at this URL's host, whatever the rest of the URL is.
pub fn judge_of(url: &str, profiles: &Profiles) -> Option<String> {
    if let Some(problem) = ProblemUrl::parse(url, None, profiles) {
        return Some(problem.judge);
    }
    let judge = profiles
        .iter()
        .find(|profile| is_at_host_of(url, profile))?;
    Some(judge.name.clone())
}

pub fn is_at_host_of(url: &str, profile: &Profile) -> bool {
    let url = with_scheme(url);
    let of_pages = (profile.pages.iter()).flat_map(|page| page.address.split('/').next());
    let mut domains = of_pages.chain(profile.hosts.iter().map(String::as_str));
    host_and_path(&url)
        .is_some_and(|(host, _)| domains.any(|domain| is_in_domain(&host.to_lowercase(), domain)))
}

/// An id for a URL that matches no pattern: what follows a segment such as `/problem/`.
pub fn guess_id(url: &str) -> Option<String> {
    let url = with_scheme(url);
    let (_, path) = host_and_path(&url)?;
    let markers = [
        "/problem/",
        "/problems/",
        "/task/",
        "/tasks/",
        "/challenge/",
    ];
    ids::slug(
        markers
            .iter()
            .find_map(|marker| path.rsplit_once(marker))?
            .1,
    )
}

/// The URL of the problem with this letter, if `url` is the page of a contest.
pub fn in_contest(url: &str, letter: &str, profiles: &Profiles) -> Option<String> {
    profiles.iter().find_map(|profile| {
        profile.contests.iter().find_map(|contest| {
            let mut captures = Captures::of(url, &contest.address, profile)?;
            captures.set("letter", &letter.to_lowercase());
            captures.set("LETTER", &letter.to_uppercase());
            Some(captures.fill(&contest.problem))
        })
    })
}

/// The page of the problem alone, even if `url` shows its whole contest. It is `None` unless it is a
/// web page, so a program that gets it never takes it for a flag or a local file.
pub fn problem_page(url: &str, title: Option<&str>, profiles: &Profiles) -> Option<String> {
    let own_page = title.and_then(|title| in_contest(url, letter_in(title)?, profiles));
    let page = own_page.unwrap_or_else(|| with_scheme(url));
    let (scheme, rest) = page.split_once("://")?;
    (matches!(&*scheme.to_lowercase(), "http" | "https") && !rest.is_empty()).then_some(page)
}

/// The letter of a title such as `A. Way`, `F2. Sums` or `Ex - Trees`.
pub fn letter_in(title: &str) -> Option<&str> {
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_letter = matches!(
        letter.as_bytes(),
        [b'A'..=b'Z'] | [b'A'..=b'Z', b'0'..=b'9'] | b"Ex"
    );
    (is_letter && (rest.starts_with(". ") || rest.starts_with(" - "))).then_some(letter)
}

pub fn with_scheme(url: &str) -> String {
    let scheme = if url.contains("://") { "" } else { "https://" };
    format!("{scheme}{}", url.trim())
}

/// Splits `https://user@host:443/path?query#fragment`. Returns `None` if it is not a valid URL.
fn host_and_path(url: &str) -> Option<(&str, &str)> {
    let has_only = |text: &str, marks: &str| {
        text.chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let (scheme, rest) = url.split_once("://")?;
    let rest = rest.split(['?', '#']).next()?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let is_valid = has_only(scheme, "+-.")
        && has_only(authority, "-._~!$&'()*+,;=%:@")
        && !path.contains(|c: char| c.is_control() || " <>`".contains(c));
    is_valid.then_some((host, path))
}

/// The value of `key` in the URL's query, if it is a plain word.
fn query_value<'u>(url: &'u str, key: &str) -> Option<&'u str> {
    let (_, query) = url.split('#').next()?.split_once('?')?;
    let mut pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let (_, value) = pairs.find(|(found, _)| *found == key)?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    (!value.is_empty() && value.chars().all(is_plain)).then_some(value)
}

fn is_in_domain(host: &str, domain: &str) -> bool {
    let subdomain = host.strip_suffix(domain);
    subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
}

/// The part of the URL that matched each `{name}` of a pattern.
struct Captures<'a>(BTreeMap<&'a str, String>);

impl<'a> Captures<'a> {
    fn of(url: &str, pattern: &'a str, profile: &Profile) -> Option<Self> {
        let url = with_scheme(url);
        let (host, path) = host_and_path(&url)?;
        let host = host.to_lowercase();
        let (pattern, parameters) = pattern.split_once('?').unwrap_or((pattern, ""));
        let mut pattern = pattern.trim_end_matches('/').split('/');
        let mut domains = profile
            .hosts
            .iter()
            .map(String::as_str)
            .chain(pattern.next());
        if !domains.any(|domain| is_in_domain(&host, domain)) {
            return None;
        }
        let mut segments = path.split('/').filter(|segment| !segment.is_empty());
        let mut captures = Self(BTreeMap::from([("host", host)]));
        for expected in pattern {
            captures.take(expected, segments.next()?)?;
        }
        for (key, expected) in parameters
            .split('&')
            .filter_map(|pair| pair.split_once('='))
        {
            captures.take(expected, query_value(&url, key)?)?;
        }
        segments.next().is_none().then_some(captures)
    }

    /// Returns `None` if `text` does not match this part of a pattern.
    fn take(&mut self, expected: &'a str, text: &str) -> Option<()> {
        let name = expected
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        match name.map(|name| (name, name.strip_suffix(":digits"))) {
            Some((name, None)) => self.set(name, text),
            Some((_, Some(name))) if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.set(name, text);
            }
            None if expected == text => {}
            _ => return None,
        }
        Some(())
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn set(&mut self, name: &'a str, text: &str) {
        self.0.insert(name, text.to_owned());
    }

    fn fill(&self, template: &str) -> String {
        let fill = |filled: String, (name, text): (&&str, &String)| {
            filled.replace(&format!("{{{name}}}"), text)
        };
        self.0.iter().fold(template.to_owned(), fill)
    }

    /// The texts that [`Self::fill`] would use, in order and in lower case.
    fn used_in(&self, template: &str) -> Vec<String> {
        let names = template.split(['{', '}']).skip(1).step_by(2);
        names
            .filter_map(|name| self.get(name))
            .map(str::to_lowercase)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str) -> Option<ProblemUrl> {
        ProblemUrl::parse(url, None, &Profiles::built_in())
    }

    #[test]
    fn each_form_gives_its_judge_and_id() {
        for (url, judge, id) in [
            ("https://www.acmicpc.net/problem/1697", "boj", "1697"),
            ("https://me@acmicpc.net:443/problem/1697", "boj", "1697"),
            (" ACMICPC.net/problem/1697/#hint ", "boj", "1697"),
            (
                "http://acmicpc.net/contest/problem/963/2",
                "boj",
                "boj963_2",
            ),
            (
                "https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en",
                "atcoder",
                "abc300_a",
            ),
            (
                "https://codeforces.com/contest/1900/problem/A",
                "codeforces",
                "cf1900a",
            ),
            (
                "https://m1.codeforces.com/problemset/problem/1900/F2",
                "codeforces",
                "cf1900f2",
            ),
            (
                "https://codeforces.com/gym/104114/problem/B",
                "codeforces",
                "cf104114b",
            ),
            (
                "https://codeforces.com/group/Ab1/contest/2191/problem/C",
                "codeforces",
                "cf2191c",
            ),
            (
                "https://judge.yosupo.jp/problem/many_aplusb",
                "library-checker",
                "many_aplusb",
            ),
            ("https://open.kattis.com/problems/hello", "kattis", "hello"),
            (
                "https://itu.kattis.com/contests/x/problems/itu.seats",
                "kattis",
                "itu_seats",
            ),
            ("https://cses.fi/problemset/task/1068/", "cses", "cses1068"),
            ("https://cses.fi/241/task/A", "cses", "cses241a"),
            ("codeforces.net/contest/2/problem/A", "codeforces", "cf2a"),
            ("codeforces.com/contest/2/problem/0", "codeforces", "cf2a"),
            ("nus.kattis.com/sessions/x/problems/hi", "kattis", "hi"),
            ("https://dmoj.ca/problem/ccc20s1", "dmoj", "ccc20s1"),
            ("www.luogu.com.cn/problem/P1001", "luogu", "luogu_p1001"),
            ("codechef.com/problems/ATM", "codechef", "codechef_atm"),
            (
                "www.codechef.com/START1/problems/A",
                "codechef",
                "codechef_a",
            ),
            ("yukicoder.me/problems/no/9", "yukicoder", "yuki9"),
            ("qoj.ac/contest/1/problem/42", "qoj", "qoj42"),
            ("eolymp.com/en/problems/1", "eolymp", "eolymp1"),
            ("leetcode.cn/problems/3sum/description/", "leetcode", "3sum"),
            ("onlinejudge.u-aizu.ac.jp/problems/0652", "aoj", "aoj_0652"),
            (
                "judge.u-aizu.ac.jp/onlinejudge/description.jsp?lang=en&id=CGL_1_A#x",
                "aoj",
                "aoj_cgl_1_a",
            ),
            ("timus.online/problem.aspx?num=9&space=1", "timus", "timus9"),
            (
                "acm.timus.ru/problem.aspx?space=340&num=2",
                "timus",
                "timus340_2",
            ),
        ] {
            let address = parse(url).expect(url);
            assert_eq!((address.judge.as_str(), address.id.as_str()), (judge, id));
        }
    }

    #[test]
    fn other_pages_match_nothing() {
        for url in [
            "https://notacmicpc.net/problem/1697",
            "https://acmicpc.net.example.org/problem/1697",
            "https://acmicpc.net/problem/..",
            "https://acmicpc.net/problem/status/1697",
            "https://codeforces.com/contest/1900",
            "https://acmicpc.net@example.org/problem/1697",
            "https://example.org\\@acmicpc.net/problem/1697",
            "https://example.org?.acmicpc.net/problem/1697",
            "https://acmicpc.net/problem/16 97",
            "https://acm.timus.ru/problem.aspx",
            "https://acm.timus.ru/problem.aspx?space=1&num=`x`",
            "https://acm.timus.ru/problem.aspx#?num=1",
            "see https://acmicpc.net/problem/1697",
            "",
        ] {
            assert_eq!(parse(url), None, "{url}");
        }
    }

    #[test]
    fn the_host_alone_gives_the_judge() {
        let judge = |url| judge_of(url, &Profiles::built_in());
        assert_eq!(judge("open.kattis.com/challenge/x").unwrap(), "kattis");
        assert_eq!(judge("https://M1.codeforc.es/x").unwrap(), "codeforces");
        assert_eq!(judge("www.codingame.com/ide/x").unwrap(), "codingame");
        assert_eq!(judge("https://notkattis.com/problems/x"), None);
    }

    #[test]
    fn the_same_id_is_not_always_the_same_problem() {
        let is_same = |a, b| parse(a).unwrap().is_same_problem(&parse(b).unwrap());
        let first = "codeforces.com/contest/921/problem/0";
        assert!(is_same(first, "codeforces.com/problemset/problem/921/a"));
        assert!(is_same(first, "codeforces.com/contest/921/problem/A1"));
        assert!(!is_same(first, "codeforces.com/contest/921/problem/A2"));
        assert!(!is_same(
            "codeforces.com/contest/921/problem/11",
            "codeforces.com/contest/9211/problem/1"
        ));
        assert!(!is_same(
            "kattis.com/problems/a.b",
            "kattis.com/problems/a_b"
        ));
    }

    #[test]
    fn a_problems_page_is_its_own_and_on_the_web() {
        let page = |url| problem_page(url, Some("B2. Sums"), &Profiles::built_in());
        for contest in ["contest/7", "gym/7", "group/x/contest/7"] {
            let contest = format!("https://codeforces.com/{contest}");
            let whole = format!("{contest}/problems");
            let page = problem_page(&whole, Some("B2. Sums"), &Profiles::built_in());
            assert_eq!(page.unwrap(), format!("{contest}/problem/B2"));
        }
        assert_eq!(page("x.example/1?a&b").unwrap(), "https://x.example/1?a&b");
        for url in ["", "file:///tmp/a", "--flag=https://x"] {
            assert_eq!(page(url), None);
        }
    }

    #[test]
    fn the_submit_page_stays_on_the_same_site() {
        let submit = parse("https://nus.kattis.com/problems/hello")
            .unwrap()
            .submit;
        assert_eq!(
            submit.unwrap(),
            "https://nus.kattis.com/problems/hello/submit"
        );
    }
}
