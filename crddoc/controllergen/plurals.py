"""The plural that controller-gen gives a kind: that of gobuffalo/flect, its mistakes included.

Only the last word of the name changes. A table entry reads `singular:plural`, or is one word if
both are the same. What already looks like a plural of the table stays as it is.
"""

from functools import cache
from typing import NamedTuple

from crddoc.controllergen.release import Release

# These end a word although a capital follows, and are put in capitals themselves.
_ACRONYM_LIST = """
    ACK ACL ADSL AES ANSI API ARP ATM BGP BSS CCITT CHAP CIDR CIR CLI CMOS CPE CPU CRC CRT CSMA DCE
    DEC DES DHCP DMI DNS DRAM DSL DSLAM DTE EHA EIA EIGRP EOF ESS FCC FCS FDDI FTP GBIC GEPOF HDLC
    HTML HTTP HTTPS IANA ICMP ID IDF IDS IEEE IETF IMAP IP IPS ISDN ISP JSON JWT LACP LAN LAPB LAPF
    LLC MAC MC MDF MIB MPLS MTU NAC NAT NBMA NIC NRZ NRZI NVRAM OK OSI OSPF OUI PAP PAT PC PCM PDU
    PIM POP3 POTS PPP PPTP PTT PVST RAM RARP RCP RFC RIP RLL ROM RSTP RTP SDLC SFD SFP SLARP SLIP
    SMTP SNA SNAP SNMP SOF SQL SRAM SSH SSID STP SYN TDM TFTP TIA TOFU UDP URI URL USB UTF8 UTP
    UUID VC VLAN VLSM VPN W3C WAN WEP WPA WWW
"""
_ACRONYMS = frozenset(_ACRONYM_LIST.split())

# flect 1.0. Its endings tell capitals from small letters, and its nouns do not in the first letter.
_ENDINGS = """
    S:Ses ano:anos antum:anta atum:ata ay:ays brum:bra bula:bulae ch:ches crum:cra ctum:cta
    dula:bulae dum:da eaf:eaves eau:eaux elum:ela entum:enta ernum:erna etum:eta eum:ea ey:eys
    ez:ezzes fe:ves gnosis:gnoses gnum:gna hedron:hedra iasis:iases ilum:ila imum:ima io:ios
    itum:ita ium:ia iz:izzes kinesis:kineses lf:lves llum:lla lo:los lula:bulae mesis:meses
    nula:bulae o:oes oaf:oaves olum:ola oo:oos opsis:opses otum:ota oum:oa ovum:ova oy:oys
    quy:quies resis:reses rf:rves serum:sera seum:seums sh:shes ss:sses stracum:straca terum:tera
    to:tos trix:trices trum:tra tz:tzes ulum:ula us:uses utum:uta uy:uys vula:bulae x:xes y:ies
    ylum:yla ysis:yses zz:zzes
"""
_NOUNS = """
    adieu:adieux agenda:agendas aircraft alumna:alumnae alumnus:alumni apex:apices
    appendix:appendices bacillus:bacilli basis:bases beef bison buffalo:buffaloes bureau:bureaus
    cactus:cacti child:children coccus:cocci codex:codices corpus:corpora crisis:crises
    criterion:criteria curriculum:curriculums deer differentia:differentiae dwarf:dwarfs
    ellipsis:ellipses equipment fabliau:fabliaux fish focus:foci foot:feet formula:formulas
    ganglion:ganglia genesis:geneses genus:genera goose:geese graffiti helix:helices human:humans
    index:indices information larva:larvae latex:latices lexicon:lexica locus:loci man:men
    minutia:minutiae mitochondrion:mitochondria money moose mouse:mice noumenon:noumena
    nucleus:nuclei oasis:oases octopus:octupuses person:people phenomenon:phenomena police
    postcava:postcavae potato:potatoes praecava:praecavae pretorium:pretoriums quota:quotas
    radius:radii radix:radices rice salmon sheep shrimp stadium:stadiums swine syllabus:syllabi
    taxon:taxa testis:testes thesis:theses thief:thieves tomato:tomatoes tooth:teeth topaz:topazes
    trout tuna uva:uvae vedalia:vedalias vertebra:vertebrae vertex:vertices vita:vitae
    vortex:vortices you
"""
_WORDS = "adieus alias:aliases axis:axes die:dice formulae louse:lice octopi ox:oxen"

# flect 0.2 and 0.3, which look at the word in small letters.
_EARLY_ENDINGS = """
    actus:acti adium:adia ay:ays campus:campuses ch:ches child:children dium:diums eses:esis
    ex:ices ey:eys fe:ves ffe:ffes focus:foci hello:hellos iano:ianos io:ios irus:iri isis:ises
    ium:ia iy:iys leus:li lf:lves lfe:lfes louse:lice man:men mnus:mni mouse:mice o:oes oaf:oaves
    oci:ocus odex:odice oose:eese ovum:ova oy:oys person:people phylum:phyla quy:quies
    randum:randa rf:rves sh:shes ss:sses stis:stes tum:ta tus:tuses tz:tzes ula:ulae uy:uys va:vae
    x:xes y:ies you zz:zzes
"""
_EARLY_WORDS = """
    aircraft alias:aliases alumna:alumnae analysis:analyses antithesis:antitheses apex:apexes
    appendix:appendices axis:axes bacillus:bacilli basis:bases bison bus:buses caucus:caucuses
    château:châteaux circus:circuses codex:codices concerto:concertos corpus:corpora deer
    diagnosis:diagnoses die:dice ellipsis:ellipses equipment fez:fezzes fish foo:foos foot:feet
    formula:formulas fungus:fungi genus:genera graffito:graffiti grouse halo:halos hoof:hooves
    human:humans hypothesis:hypotheses information libretto:librettos locus:loci matrix:matrices
    minutia:minutiae money moose nucleus:nuclei oasis:oases octopus:octopi offspring opus:opera
    ox:oxen parenthesis:parentheses phenomenon:phenomena photo:photos plus:pluses
    prognosis:prognoses prometheus:prometheuses quiz:quizzes quota:quotas radius:radiuses rice
    salmon sex:sexes sheep shrimp stimulus:stimuli swine syllabus:syllabi symposium:symposiums
    synapse:synapses synopsis:synopses thesis:theses thief:thieves tooth:teeth trout tuna
    vedalia:vedalias vertebra:vertebrae vertix:vertices vita:vitae
"""


class _Grammar(NamedTuple):
    words: dict[str, str]  # for a whole word
    endings: dict[str, str]  # the longest that fits counts


def plural_of(kind: str, release: Release) -> str:
    word = _last_word(kind)
    words, endings = _grammar(release)
    small = word.lower()
    if words.get(small) == small:
        return kind.lower()
    plural = words.get(small) or _by_ending(word if release.has_latin_plurals else small, endings)
    if plural is None:
        return kind.lower().removesuffix("s") + "s"
    # An acronym that was put in capitals is no longer the name's end, and so comes out twice.
    return (kind.removesuffix(word) + plural).lower()


def _by_ending(word: str, endings: dict[str, str]) -> str | None:
    for start in range(len(word)):
        if word[start:] in endings:
            return word[:start] + endings[word[start:]]
    return None


def _last_word(name: str) -> str:
    if name.upper() in _ACRONYMS:
        return name.upper()
    name = name.rstrip("_").rpartition("_")[2]
    start = 0
    for index in range(1, len(name)):
        follows_word = not name[index - 1].isupper() or name[start:index].upper() in _ACRONYMS
        if name[index].isupper() and follows_word:
            start = index
    word = name[start:]
    return word.upper() if word.upper() in _ACRONYMS else word


@cache
def _grammar(release: Release) -> _Grammar:
    if release.has_latin_plurals:
        return _Grammar(_table(_NOUNS, _WORDS), _table(_ENDINGS, _NOUNS))
    if release.knows_plural_of_medium:
        words = _table(_EARLY_WORDS, "criterion:criteria medium:media")
        return _Grammar(words, _table(_EARLY_ENDINGS, "genus:genera"))
    oldest = "oot:eet" if release.turns_oot_into_eet else ""
    return _Grammar(
        _table(_EARLY_WORDS), _table(_EARLY_ENDINGS, "genera:genus pse:psis rion:ria", oldest)
    )


def _table(*texts: str) -> dict[str, str]:
    entries = [entry.split(":") for text in texts for entry in text.split()]
    unchanged = {entry[-1]: entry[-1] for entry in entries}
    return unchanged | {entry[0]: entry[-1] for entry in entries}
