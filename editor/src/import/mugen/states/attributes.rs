//! Kinds of attack, as in `SC, NA, SP`: the attacker's stances, and then the strengths and forms.

/// Strengths are normal, special and hyper; forms are attack, projectile and throw.
const STRENGTHS: &str = "nsh";
const FORMS: &str = "apt";
const STANCES: &str = "sca";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    stances: u8,
    /// A bit for each pair of strength and form.
    kinds: u16,
}

impl Attributes {
    pub fn parse(text: &str) -> Self {
        let text = text.to_lowercase();
        let mut words = text.split(',').map(str::trim);
        let stances = words.next().unwrap_or_default().chars().filter_map(|letter| STANCES.find(letter));
        let mut parsed = Self { stances: stances.fold(0, |bits, index| bits | 1 << index), kinds: 0 };
        for word in words {
            let (strength, form) = (word.chars().next(), word.chars().nth(1));
            for (row, _) in
                STRENGTHS.char_indices().filter(|it| strength == Some(it.1) || strength == Some('a'))
            {
                parsed.kinds |=
                    form.and_then(|form| FORMS.find(form)).map_or(0, |form| 1 << (3 * row + form));
            }
        }
        parsed
    }

    pub fn has_stance(self, letter: char) -> bool {
        STANCES.find(letter).is_some_and(|index| self.stances >> index & 1 != 0)
    }

    /// Whether it has any of these kinds, written as in `na, sa`.
    pub fn has(self, kinds: &str) -> bool {
        self.kinds & Self::parse(&format!(",{kinds}")).kinds != 0
    }

    pub fn has_every_stance(self) -> bool {
        self.stances == 0b111
    }

    pub fn meets(self, other: Self) -> bool {
        self.stances & other.stances != 0 && self.kinds & other.kinds != 0
    }

    /// All that it leaves out. No kinds at all means every kind.
    pub fn others(self) -> Self {
        Self { stances: !self.stances & 0b111, kinds: if self.kinds == 0 { 0 } else { !self.kinds & 0x1ff } }
    }
}
