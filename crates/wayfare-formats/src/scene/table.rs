//! TOML tables and values, read with errors that give the line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wayfare::limits::MAX_ORIGIN;
use wayfare::{DVec3, Vec3};

use super::span::{TableSpan, WithLine, unknown};
use crate::error::ParseError;
use crate::text::{self, quote};

/// A file's text, with every line end changed to `\n`.
pub(super) struct Document {
    text: String,
    /// The byte offset at which each line starts.
    line_starts: Vec<usize>,
}

impl Document {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let (mut text, mut line_starts) = (String::new(), Vec::new());
        for (_, line) in text::lines(&text::decode(bytes)) {
            line_starts.push(text.len());
            text.extend([line, "\n"]);
        }
        Self { text, line_starts }
    }

    pub(super) fn parse(&self) -> Result<Spanned<DeTable<'_>>, ParseError> {
        if let Some(at) = self.text.find(char::REPLACEMENT_CHARACTER) {
            return Err(ParseError::at(self.line(at), "its text is not UTF-8, as TOML requires; save it as UTF-8"));
        }
        DeTable::parse(&self.text).map_err(|error| {
            let Some(span) = error.span() else { return error.message().into() };
            let line = self.line(span.start);
            let text = self.text[self.line_starts[line - 1]..].lines().next().unwrap_or_default();
            let hint = match text {
                _ if text.contains('\\') => "; write a path with / in place of \\",
                _ if text.contains(['“', '”', '‘', '’']) => "; use straight quotes",
                _ if text.contains('\u{a0}') => "; it has a no-break space",
                _ => "",
            };
            ParseError::at(line, format!("{}, in {}{hint}", error.message(), quote(text)))
        })
    }

    pub(super) fn root<'a>(
        &'a self,
        table: &'a DeTable<'a>,
        keys: &[&[&'static str]],
    ) -> Result<Table<'a>, ParseError> {
        Table::new(self, table, None, keys)
    }

    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset).max(1)
    }
}

/// A table whose keys have been checked against the known ones.
pub(super) struct Table<'a> {
    document: &'a Document,
    table: &'a DeTable<'a>,
    pub(super) span: TableSpan,
}

impl<'a> Table<'a> {
    fn new(
        document: &'a Document,
        table: &'a DeTable<'a>,
        line: Option<usize>,
        keys: &[&[&'static str]],
    ) -> Result<Self, ParseError> {
        let mut found: Vec<(usize, &str)> = table.keys().map(|key| (key.span().start, &**key.get_ref())).collect();
        found.sort_unstable();
        let known = || keys.iter().copied().flatten().copied();
        let check = |(offset, key): (usize, &str)| match known().find(|&known| known == key) {
            Some(key) => Ok((key, document.line(offset))),
            None => Err(ParseError::at(document.line(offset), unknown("key", key, known()))),
        };
        Ok(Self {
            document,
            table,
            span: TableSpan { line, keys: found.into_iter().map(check).collect::<Result<_, _>>()? },
        })
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    pub(super) fn value(&self, key: &'static str) -> Option<Value<'a>> {
        self.table.get(key).map(|inner| Value { document: self.document, key, inner })
    }

    pub(super) fn get<T: FromValue>(&self, key: &'static str) -> Result<Option<T>, ParseError> {
        self.value(key).map(T::read).transpose()
    }

    pub(super) fn require<T: FromValue>(&self, key: &'static str) -> Result<T, ParseError> {
        self.get(key)?.ok_or_else(|| self.span.fault(key, format!("the key {key:?} is missing")))
    }

    /// Stores the key's value in `field`, or leaves `field` as it is if the key is absent.
    pub(super) fn set<T: FromValue>(&self, key: &'static str, field: &mut T) -> Result<(), ParseError> {
        self.get(key).map(|value| value.into_iter().for_each(|value| *field = value))
    }

    /// Reads one of `words`, in any case, and returns the value that goes with it.
    pub(super) fn choice<T: Copy>(&self, key: &'static str, words: &[(&str, T)]) -> Result<Option<T>, ParseError> {
        let Some(word) = self.get::<String>(key)? else { return Ok(None) };
        match words.iter().find(|(known, _)| known.eq_ignore_ascii_case(&word)) {
            Some(&(_, choice)) => Ok(Some(choice)),
            None => Err(self.span.fault(key, unknown(key, &word, words.iter().map(|word| word.0)))),
        }
    }

    /// Refuses each of these keys, which would have no effect.
    pub(super) fn forbid(&self, keys: &[&str], reason: &str) -> Result<(), ParseError> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(()), |key| Err(self.span.fault(key, format!("{key} {reason}"))))
    }

    /// Returns the one of these keys that the table has, if any. Two of them are an error.
    pub(super) fn one_of(&self, keys: &[&str]) -> Result<Option<&'static str>, ParseError> {
        let mut given = self.span.keys.iter().map(|key| key.0).filter(|key| keys.contains(key));
        match (given.next(), given.next()) {
            (Some(first), Some(key)) => Err(self.span.fault(key, format!("{key} does not go with {first}; give one"))),
            (first, _) => Ok(first),
        }
    }

    pub(super) fn tables(&self, key: &'static str, keys: &[&[&'static str]]) -> Result<Vec<Self>, ParseError> {
        self.value(key).into_iter().flat_map(Value::items).map(|item| item.table(keys)).collect()
    }

    /// Reads each table of a list, such as `[[link]]`.
    pub(super) fn each<T>(
        &self,
        key: &'static str,
        keys: &[&[&'static str]],
        mut read: impl FnMut(&Table<'a>) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        self.value(key).into_iter().flat_map(Value::items).map(|item| read(&item.table(keys)?)).collect()
    }
}

/// The value of a key, or one item of a list.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    document: &'a Document,
    key: &'static str,
    inner: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(super) fn table(self, keys: &[&[&'static str]]) -> Result<Table<'a>, ParseError> {
        let table = self.inner.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Table::new(self.document, table, Some(self.line()), keys)
    }

    pub(super) fn is_text(self) -> bool {
        self.inner.get_ref().is_str()
    }

    pub(super) fn is_list(self) -> bool {
        self.inner.get_ref().is_array()
    }

    /// Returns the items of a list. Any other value counts as a list of one.
    fn items(self) -> impl Iterator<Item = Self> {
        let items = self.inner.get_ref().as_array().map_or(std::slice::from_ref(self.inner), |items| items);
        items.iter().map(move |inner| Self { inner, ..self })
    }

    fn line(self) -> usize {
        self.document.line(self.inner.span().start)
    }

    pub(super) fn must_be(self, wanted: &str) -> ParseError {
        let text = self.document.text.get(self.inner.span()).unwrap_or_default();
        let found = if self.is_text() {
            "the text ".to_owned() + &quote(self.inner.get_ref().as_str().unwrap_or(text))
        } else {
            quote(text)
        };
        ParseError::at(self.line(), format!("{} must be {wanted}, not {found}", self.key))
    }

    fn integer(self) -> Option<i128> {
        self.inner.get_ref().as_integer().and_then(|number| i128::from_str_radix(number.as_str(), number.radix()).ok())
    }
}

/// A type that a TOML value can be read as.
pub(super) trait FromValue: Sized {
    fn read(value: Value<'_>) -> Result<Self, ParseError>;
}

impl FromValue for bool {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        value.inner.get_ref().as_bool().ok_or_else(|| value.must_be("true or false"))
    }
}

impl FromValue for String {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        value.inner.get_ref().as_str().map(str::to_owned).ok_or_else(|| value.must_be("text in quotes"))
    }
}

impl FromValue for f64 {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        let float = || value.inner.get_ref().as_float()?.as_str().parse().ok();
        match value.integer().map(|number| number as f64).or_else(float) {
            Some(number) if number.abs() <= 2.0 * MAX_ORIGIN => Ok(number),
            Some(_) => Err(value.must_be(&format!("a finite number within {:e} of zero", 2.0 * MAX_ORIGIN))),
            None => Err(value.must_be("a number")),
        }
    }
}

impl FromValue for f32 {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        f64::read(value).map(|number| number as f32)
    }
}

macro_rules! whole_numbers {
    ($($kind:ty),*) => {$(
        impl FromValue for $kind {
            fn read(value: Value<'_>) -> Result<Self, ParseError> {
                // Some tools write every number with a point.
                let whole = || f64::read(value).ok().filter(|number| number.fract() == 0.0).map(|number| number as i128);
                let number = value.integer().or_else(whole).and_then(|number| number.try_into().ok());
                number.ok_or_else(|| value.must_be("a whole number that is not negative or too large"))
            }
        }
    )*};
}

whole_numbers!(u8, u32, u64, usize);

impl<const N: usize> FromValue for [f64; N] {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        let wrong = || value.must_be(&format!("{N} numbers in brackets"));
        if !value.is_list() {
            return Err(wrong());
        }
        Vec::read(value)?.try_into().map_err(|_| wrong())
    }
}

impl FromValue for DVec3 {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        <[f64; 3]>::read(value).map(Self::from)
    }
}

impl FromValue for Vec3 {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        DVec3::read(value).map(DVec3::as_vec3)
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        value.items().map(T::read).collect()
    }
}

impl<T: FromValue> FromValue for WithLine<T> {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        Ok(Self { line: value.line(), value: T::read(value)? })
    }
}

/// A table whose keys the user chooses, such as the area names in `costs`.
pub(super) struct NamedValues<T>(pub(super) Vec<(String, WithLine<T>)>);

impl<T: FromValue> FromValue for NamedValues<T> {
    fn read(value: Value<'_>) -> Result<Self, ParseError> {
        let table = value.inner.get_ref().as_table().ok_or_else(|| value.must_be("a table, such as { mud = 2 }"))?;
        let entries =
            table.iter().map(|(key, inner)| Ok((key.get_ref().to_string(), WithLine::read(Value { inner, ..value })?)));
        entries.collect::<Result<_, _>>().map(Self)
    }
}
