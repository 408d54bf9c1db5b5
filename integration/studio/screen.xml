<View className="riffle">
  <Style>
    .riffle { max-width: 60rem; overflow-wrap: anywhere; }
    .riffle .lsf-richtext__line { display: block; unicode-bidi: plaintext; text-align: start; white-space: pre-wrap; }
    .riffle .lsf-htx-richtext br { display: none; }
    .riffle-main .lsf-richtext__line, .riffle-main textarea { font-size: 18px; line-height: 1.5; text-align: start; }
    .riffle-main .lsf-richtext__line { min-height: 1.5em; @@source_direction }
    .riffle-translation textarea { field-sizing: content; min-height: 5em; white-space: pre-wrap; @@target_direction }
    .riffle-comment textarea { unicode-bidi: plaintext; }
    .riffle-aside { margin: 12px 0; padding: 2px 12px 8px; border-inline-start: 4px solid #8899aa; background: #8899aa1a; }
    .riffle-aside h4 { margin: 6px 0 2px !important; font-size: 14px; }
    .riffle-remark { border-color: #e69500; background: #e695001f; }
    .riffle-aside:not(:has(.lsf-richtext__line:not(:empty), p)) { display: none; }
    .riffle-near { font-size: 15px; opacity: .8; }
    .riffle-near .lsf-htx-richtext:empty { display: none; }
    .riffle p { margin: 0; white-space: pre-wrap; text-align: start; }
    .riffle p.about { margin-top: 4px; font-size: 13px; font-weight: 600; }
    .riffle p.translation { padding-inline-start: 10px; border-inline-start: 2px solid #8899aa; }
    .riffle ins { background: #2da44e40; }
    .riffle del { background: #cf222e33; }
    @media (max-width: 700px) {
      .lsf-editor { width: 100% !important; min-width: 0 !important; }
      .lsf-wrapper { grid-template-columns: minmax(0, 1fr) !important; }
      .lsf-sidepanels__wrapper, .lsf-label-view__table { display: none !important; }
      .lsf-sidepanels__content { height: 100% !important; min-width: 0; }
      .lsf-label-view__lsf-wrapper { width: 100% !important; margin: 0 !important; }
      .lsf-bottombar { height: auto !important; flex: none; flex-wrap: wrap; justify-content: center !important; }
      .lsf-bottombar__group { min-height: 48px; }
      .lsf-menu-header__trigger { width: auto !important; min-width: 0 !important; }
      .lsf-menu-header__context { min-width: 0; overflow: hidden; }
      .lsf-menu-header__logo, .lsf-menu-header__hotkeys, .lsf-menu-header__context-item_right { display: none !important; }
    }
  </Style>
  <View className="riffle-near riffle-before">
    <HyperText name="before" value="$before" inline="true" selectionEnabled="false"/>
  </View>
  <View className="riffle-main">
    <Header value=@@source_heading size="5"/>
    <Text name="source" value="$src_text"/>
  </View>
  <View className="riffle-near riffle-after">
    <HyperText name="after" value="$after" inline="true" selectionEnabled="false"/>
  </View>
  <View className="riffle-aside">
    <Header value="Context and notes" size="5"/>
    <Text name="context" value="$context"/>
  </View>
  <View className="riffle-aside">
    <Header value="Glossary" size="5"/>
    <Text name="terms" value="$terms"/>
  </View>
  <View className="riffle-aside riffle-remark">
    <Header value="Please note" size="5"/>
    <Text name="remark" value="$remark"/>
  </View>
  <View className="riffle-main riffle-translation">
    <Header value=@@target_heading size="5"/>
    <TextArea name="translation" toName="source" rows="4" transcription="true" editable="true" maxSubmissions="1" showSubmitButton="false"/>
  </View>
  <View className="riffle-findings"/>
  <Choices name="flag" toName="source" choice="multiple">
    <Choice value="Bad source" alias="bad_source"/>
  </Choices>
@@review_controls
  <View className="riffle-aside riffle-matches">
    <Header value="Similar sentences" size="5"/>
    <HyperText name="matches" value="$matches" inline="true" selectionEnabled="false"/>
  </View>
</View>
